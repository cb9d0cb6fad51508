"""From frames to text. Doubts are settled by the page's language, and the worst by a second reader.

Only what a network finds possible in the image is weighed. Nothing is corrected from a word list.
"""

import heapq
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foxing.language.spelling import Spelling
from foxing.recognize.default.candidates import Candidate, Frames, doubtful_words, log_likelihoods

#: Given a line's index and two fractions of its length, another network's frames for that part,
#: in the reader's classes. A class that it lacks has NaN.
SecondReader = Callable[[int, float, float], Frames]

_SPELLING_WEIGHT = 0.5
#: Offsets the cost of a letter, so that spelling does not favour leaving letters out.
_LETTER_CREDIT = 2.0
#: A line read with less confidence is too far gone to be worth the work.
_HOPELESS = 0.7
#: A word whose best reading has a smaller chance than this deserves a second reading.
_SETTLED = 0.85
#: The most of a page that is read twice: this share of its frames, and this many more.
_SECOND_SHARE, _SECOND_FRAMES = 0.025, 60
_SECOND_WEIGHT = 0.35
_FINALISTS = 8
_J_FOR_I = re.compile(r"\bJ(?=[mn]\b|[bcdghklmnrstz][a-zäöü])")


@dataclass
class Reading:
    """One entry for each character of a line."""

    characters: list[str]
    #: Where it stands, as a fraction of the line's length.
    places: list[float]
    confidences: list[float]

    @property
    def text(self) -> str:
        return "".join(self.characters)

    @property
    def confidence(self) -> float:
        return sum(self.confidences) / max(len(self.confidences), 1)


@dataclass
class _Doubt:
    line: int
    frames: range
    candidates: list[Candidate]
    #: A logarithm for each candidate.
    scores: NDArray[np.float64]

    @property
    def best(self) -> Candidate:
        return self.candidates[int(self.scores.argmax())]

    @property
    def certainty(self) -> float:
        return float(1 / np.exp(self.scores - self.scores.max()).sum())


def best_path(frames: Frames, alphabet: Sequence[str]) -> Reading:
    """CTC's plain reading: the likeliest class of each frame, less repeats and blanks."""
    path = frames.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    peaks = np.maximum.reduceat(frames[np.arange(len(path)), path], starts)
    written = path[starts] > 0
    return Reading(
        [alphabet[index] for index in path[starts][written].tolist()],
        ((starts[written] + 0.5) / len(path)).tolist(),
        peaks[written].tolist(),
    )


def decode_page(
    lines: Sequence[Frames],
    alphabet: Sequence[str],
    spelling: Spelling,
    second_reader: SecondReader | None = None,
) -> list[Reading]:
    readings = [best_path(frames, alphabet) for frames in lines]
    space = alphabet.index(" ")
    longest = heapq.nlargest(12, readings, key=lambda reading: sum(reading.confidences))
    language = spelling.language_of(" ".join(reading.text for reading in longest))

    def plausibility(candidates: Sequence[Candidate]) -> NDArray[np.float64]:
        texts = ["".join([alphabet[c] for c in candidate.classes]) for candidate in candidates]
        if not (language and texts):
            return np.zeros(len(texts))
        credits = _LETTER_CREDIT * np.array([len(text) for text in texts])
        return np.asarray(_SPELLING_WEIGHT * (credits - spelling.costs(texts, language)))

    doubts = [
        _Doubt(index, span, candidates, np.log([candidate.chance for candidate in candidates]))
        for index, frames in enumerate(lines)
        if readings[index].confidence > _HOPELESS
        for span, candidates in doubtful_words(frames, space)
    ]
    plausible = iter(plausibility([one for doubt in doubts for one in doubt.candidates]))
    for doubt in doubts:
        doubt.scores += list(itertools.islice(plausible, len(doubt.candidates)))
    if second_reader:
        for doubt in _worst(doubts, _SECOND_SHARE * sum(map(len, lines)) + _SECOND_FRAMES):
            first, span = lines[doubt.line], doubt.frames
            ends = (span.start - 0.5) / len(first), (span.stop + 0.5) / len(first)
            _vote(doubt, first, second_reader(doubt.line, *ends), space, plausibility)
    for doubt in doubts:
        _write(doubt, readings[doubt.line], lines[doubt.line], alphabet)
    if language == "de":
        for reading in readings:
            _tell_i_from_j(reading)
    return readings


def _tell_i_from_j(reading: Reading) -> None:
    """Fraktur has one capital for both. Before a consonant it is I."""
    for found in _J_FOR_I.finditer("".join(character[0] for character in reading.characters)):
        reading.characters[found.start()] = "I"


def _worst(doubts: Sequence[_Doubt], allowance: float) -> list[_Doubt]:
    """The most doubt for the fewest frames. The cost is capped, so a bad page is not a slow one."""
    unsettled = [doubt for doubt in doubts if doubt.certainty < _SETTLED]
    unsettled.sort(key=lambda doubt: (doubt.certainty - 1) / (len(doubt.frames) + 10))
    spent = itertools.accumulate(len(doubt.frames) for doubt in unsettled)
    return [doubt for doubt, cost in zip(unsettled, spent, strict=True) if cost <= allowance]


def _vote(
    doubt: _Doubt,
    first: Frames,
    second: Frames,
    space: int,
    plausibility: Callable[[Sequence[Candidate]], NDArray[np.float64]],
) -> None:
    """Both networks score the first one's finalists and the second one's own reading."""
    span = doubt.frames
    finalists = [doubt.candidates[i] for i in np.argsort(-doubt.scores, kind="stable")[:_FINALISTS]]
    own = tuple(index for index, _ in itertools.groupby(np.nanargmax(second, 1).tolist()) if index)
    if own and all(own != finalist.classes for finalist in finalists):
        starts = np.linspace(span.start, span.stop, len(own) + 2)[1:-1].astype(int)
        finalists.append(Candidate(own, tuple(starts.tolist()), 0))
    classes = [finalist.classes for finalist in finalists]
    scores = (1 - _SECOND_WEIGHT) * log_likelihoods(first[span.start : span.stop], classes)
    # The second reader is careless of spaces, so it has no say in them.
    second[:, 0] += second[:, space]
    unspaced = [[index for index in each if index != space] for each in classes]
    scores += _SECOND_WEIGHT * log_likelihoods(second, unspaced) + plausibility(finalists)
    if not np.isnan(scores).any():
        doubt.candidates, doubt.scores = finalists, scores


def _write(doubt: _Doubt, reading: Reading, frames: Frames, alphabet: Sequence[str]) -> None:
    ends = doubt.frames.start / len(frames), doubt.frames.stop / len(frames)
    span, best, certainty = (
        slice(*np.searchsorted(reading.places, ends)),
        doubt.best,
        doubt.certainty,
    )
    reading.characters[span] = [alphabet[index] for index in best.classes]
    reading.places[span] = [(start + 0.5) / len(frames) for start in best.starts]
    # What the reader saw plainly stays sure. The rest is as sure as the choice was.
    seen = frames[list(best.starts), list(best.classes)].tolist()
    reading.confidences[span] = [
        chance if chance > 0.96 else (chance + certainty) / 2 for chance in seen
    ]
