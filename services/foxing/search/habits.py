"""Learns, with no transcription, how a collection's words tend to be misread.

Common words are surrounded by rare strings one edit away. Expectation-maximisation shares each
such string between being a word of its own and being a misreading, starting from the generic
confusions, and counts the edits of the misreadings.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.document.channel import UNSEEN, Channel, differing, patterns
from foxing.document.confusions import GENERIC, ConfusionModel
from foxing.document.formats.plain import blaming
from foxing.search.evidence import as_itself, frequency_of_entry, times_printed
from foxing.search.index import Index
from foxing.search.language import Language, languages_of, letter_runs
from foxing.search.vocabulary import COMMON
from foxing.search.words import fold_pattern, parts_of

Edit = tuple[str, str]

_SOURCES = 3000
_SAMPLE = 40_000
_ROUNDS = 8
_COMMONEST = 500
_STALE_SHARE = 0.1
# What the generic confusions weigh, in occurrences of a pattern and in errors.
_PRIOR_OCCURRENCES = 500
_PRIOR_ERRORS = 5


class Habits(msgspec.Struct):
    languages: dict[str, float]
    letter_runs: dict[str, int]
    #: Errors, as a multiple of those that the generic confusions predict.
    noise: float
    #: A pattern, what it is read as, the chance of that, and how often it happened.
    edits: list[tuple[str, str, float, float]]

    def channel(self) -> Channel:
        return Channel.from_chances({(a, b): p for a, b, p, _ in self.edits}, self.noise)


class _Suspect(NamedTuple):
    """An entry of the vocabulary that is one edit from a common word."""

    times: int
    #: How many entries it stands for, in a sample.
    weight: float
    expected: float
    #: Each edit that would make it of some word, with how often that word was printed.
    readings: list[tuple[Edit, float]]


def refresh_habits(index: Index, confusions: Path) -> None:
    """Learn them again if a tenth of the collection has changed, or its measured confusions."""
    totals, measured = index.totals(), confusions.read_bytes() if confusions.exists() else b""
    then, digest = msgspec.json.decode(index.fact("learnt") or b'[0, ""]', type=tuple[int, str])
    now = hashlib.sha256(measured).hexdigest()
    if digest != now or totals.turnover - then > totals.words * _STALE_SHARE:
        with blaming(confusions):
            model = ConfusionModel.from_json(measured) if measured else None
        index.set_fact("habits", msgspec.json.encode(learn_habits(index, model)))
        index.set_fact("learnt", msgspec.json.encode([totals.turnover, now]))


def stored_habits(index: Index) -> Habits:
    return msgspec.json.decode(index.fact("habits") or b"", type=Habits)


def learn_habits(index: Index, measured: ConfusionModel | None = None) -> Habits:
    """`measured` holds the confusions of those pages that have a reference."""
    size, commonest = index.totals().words, index.vocabulary.commonest(_SOURCES * 4)
    languages = languages_of(dict(islice(commonest.items(), _COMMONEST)))
    lexicons = Language(languages, {})
    lexicons.look_up(commonest)
    sound = {w: n for w, n in commonest.items() if w.isalpha() and (n > 2 or lexicons.listed(w))}
    runs = letter_runs(sound)
    model = ConfusionModel.from_json(GENERIC.read_bytes())
    generic = _within_words(Channel(model, fold_pattern).chances)
    sources = _sources(sound, generic, lexicons, size)
    suspects = _suspects(index, sources, Language(languages, runs))

    occurrences: dict[str, float] = defaultdict(float)
    for word, count in sources.items():
        for pattern in [*patterns(word[:-1]), *[""] * (len(word) - 1)]:
            occurrences[pattern] += count
    predicted = sum(chance * occurrences[pattern] for (pattern, _), chance in generic.items())
    confusions, seen = (measured or ConfusionModel()).folded(fold_pattern)
    known = _within_words(confusions)

    chances, noise = generic, 1.0
    for _ in range(_ROUNDS):
        counts = _expected_edits(suspects, chances, noise)
        noise = (sum(counts.values()) + _PRIOR_ERRORS) / (predicted + _PRIOR_ERRORS)
        for edit, count in known.items():
            counts[edit] += count
        chances = {
            edit: (counts[edit] + _PRIOR_OCCURRENCES * noise * (generic.get(edit) or _unseen(edit)))
            / (occurrences[edit[0]] + seen[edit[0]] + _PRIOR_OCCURRENCES)
            for edit in sorted({*generic, *(edit for edit, n in counts.items() if n > 0.5)})
        }
    return Habits(languages, runs, noise, [(*e, p, counts[e]) for e, p in chances.items()])


def _within_words(edits: Mapping[Edit, float]) -> dict[Edit, float]:
    return {(a, b): value for (a, b), value in edits.items() if " " not in a + b and a != b}


def _sources(
    sound: Mapping[str, int], edits: Iterable[Edit], lexicons: Language, size: int
) -> dict[str, float]:
    """The common words whose misreadings are counted, and how often each was printed."""
    words = [word for word in sound if len(word) > 3][:_SOURCES]
    # Some are never read right, and show only by undoing an edit in a common string.
    undoing = [edit for edit in edits if "".join(edit).isalpha() and all(edit)]
    mended = {
        word[:at] + pattern + word[at + len(output) :]
        for word in words[:_COMMONEST]
        for pattern, output in undoing
        if output in word
        for at in [word.index(output)]
    }
    lexicons.look_up(mended)
    words += sorted(word for word in mended if len(word) > 3 and lexicons.listed(word) * size > 1)
    return {word: times_printed(sound.get(word, 0), lexicons.listed(word), size) for word in words}


def _suspects(index: Index, sources: Mapping[str, float], language: Language) -> list[_Suspect]:
    entries, sampled = index.vocabulary.sample(_SAMPLE)
    readings = defaultdict(list)
    for word, entry in _close_pairs(list(sources), list(entries)):
        # Endings differ by grammar far more than by accident.
        if entries[entry] <= sources[word] * 4 and word[-1] == entry[-1]:
            edit = differing(word, entry)
            if 0 < len(edit[0]) + len(edit[1]) <= 3:
                readings[entry].append((edit, sources[word]))
    language.look_up(word for entry in readings for word in parts_of(entry))
    size = index.totals().words
    return [
        _Suspect(
            entries[entry],
            1 if entries[entry] >= COMMON else 1 / sampled,
            size * frequency_of_entry(entry, language),
            each,
        )
        for entry, each in readings.items()
    ]


def _close_pairs(words: list[str], entries: list[str]) -> Iterator[tuple[str, str]]:
    """One edit leaves the first two letters of a word, or the last two."""
    for end in (slice(2), slice(-2, None)):
        groups = defaultdict(list)
        for entry in entries:
            groups[entry[end]].append(entry)
        for word in words:
            close = process.extract(
                word, groups[word[end]], scorer=Levenshtein.distance, score_cutoff=2, limit=None
            )
            yield from ((word, e) for e, _, _ in close if end.start is None or e[:2] != word[:2])


def _expected_edits(
    suspects: list[_Suspect],
    chances: Mapping[Edit, float],
    noise: float,
) -> dict[Edit, float]:
    counts: dict[Edit, float] = defaultdict(float)
    for count, weight, expected, readings in suspects:
        made = [n * (chances.get(edit) or noise * _unseen(edit)) for edit, n in readings]
        total = sum(made) + as_itself(count, expected, sum(made))
        for (edit, _), share in zip(readings, made, strict=True):
            counts[edit] += weight * count * share / total
    return counts


def _unseen(edit: Edit) -> float:
    reference, output = map(len, edit)
    if reference + output > 2:
        return UNSEEN.insertion
    return UNSEEN.substitution if reference == output else UNSEEN[1 + (reference < output)]
