"""A stretch of plain text, cut into tokens and scored by a language model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.model import WORD, LanguageModel, Trait
from foxing.language.network import Floats
from foxing.language.pairs import Keys
from foxing.language.shapes import Shape, oddity_costs, shapes_of

#: A longer text is judged in passages, of about the greatest length that the networks have seen.
LONGEST_PASSAGE = 8_000
# What is longer than this is no word, and is judged in pieces.
_TOKEN = re.compile(r"\S{1,64}")
_SENTENCE_END = re.compile(r"[.!?:—–]\W*$|^\W+$")
_OPENING = tuple("\"“„«»'(—–-")
TITLE = re.compile(
    r"\W*(?:[A-Z]\.|(?:Mrs?|Messrs|Miss|Dr|Sir|St|Rev|Capt|Col|Lord|Lady|MM?|Mme|Mlle|Mgr|Monsieur"
    r"|Madame|Herrn?|Hrn?|Frau|Frl|Fräulein|Prof)\.?)$"
)


class Scored(NamedTuple):
    """A row for each token."""

    shapes: Floats
    traits: Floats
    firsts: Keys
    lasts: Keys

    @classmethod
    def of(cls, tokens: Sequence[str], model: LanguageModel | None) -> "Scored":
        """Without a model the traits are 0."""
        distinct = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
        shapes = shapes_of(list(distinct))
        if model:
            scored = cls(shapes, *model.describe(list(distinct)))
            scored.traits[:, Trait.COST] += oddity_costs(shapes)
        else:
            keys = np.zeros((len(distinct), 2), np.uint32)
            scored = cls(shapes, np.zeros((len(distinct), len(Trait)), np.float32), keys, keys)
        return scored.rows(np.array([distinct[token] for token in tokens], np.intp))

    def rows(self, chosen: NDArray[np.intp]) -> "Scored":
        return Scored._make(column[chosen] for column in self)

    def case_costs(self, opening: NDArray[np.bool_]) -> Floats:
        """Any word may have a capital at the start of a sentence, or in a heading."""
        free = (self.shapes[:, Shape.CAPITALISED] > 0) & opening
        free |= self.shapes[:, Shape.ALL_CAPITALS] > 0
        return np.asarray(self.traits[:, Trait.CASE_COST] * ~free, np.float32)

    def measures(self) -> Floats:
        """The shapes and traits, as a network takes them."""
        values = np.hstack([self.shapes, self.traits])
        return np.asarray(np.sign(values) * np.log1p(np.abs(values)), np.float32)


class Passage:
    def __init__(self, text: str, start: int, end: int, model: LanguageModel | None) -> None:
        self.text, self.model = text, model
        found = list(_TOKEN.finditer(text, start, end))
        self.tokens = tokens = [match[0] for match in found]
        self.starts = np.array([match.start() for match in found], np.intp)
        self.ends = np.array([match.end() for match in found], np.intp)
        self.scored = Scored.of(tokens, model)
        self.words = Counter(WORD.findall(text[start:end].lower()))
        gaps = zip(self.ends[:-1].tolist(), self.starts[1:].tolist(), strict=True)
        #: For each token, and once more for the end.
        self.starts_line = np.array([True, *("\n" in text[a:b] for a, b in gaps), True])
        before = [".", *tokens[:-1]]
        self.follows_title = np.array([bool(TITLE.match(token)) for token in before])
        stops = [bool(_SENTENCE_END.search(token)) for token in before]
        quoted = [token.startswith(_OPENING) for token in tokens]
        self.starts_sentence = np.logical_or(stops, quoted) & ~self.follows_title

    def repeats(self, tokens: Sequence[str]) -> Floats:
        """How often the rarest word of each token occurs in the passage."""
        count = self.words.__getitem__
        least = {t: min(map(count, WORD.findall(t.lower())), default=0) for t in set(tokens)}
        return np.array([least[token] for token in tokens], np.float32)

    def surroundings(self) -> Floats:
        """For each token, how odd its neighbours are and how odd the whole passage is."""
        shapes, traits = self.scored.shapes, self.scored.traits
        small = shapes[:, Shape.CAPITALISED] == 0
        unknown = traits[:, Trait.UNEXPLAINED_LETTERS] > 0
        rare = traits[:, Trait.LEXICON_COST] > 12
        signs = np.column_stack(
            [
                unknown & small,
                unknown & ~small,
                (traits[:, Trait.UNKNOWN_LETTERS] > 0) & (traits[:, Trait.OLD_FORM_COST] < 14),
                rare & (traits[:, Trait.COST_PER_LETTER] > 3.3),
                rare & (traits[:, Trait.WORD_LENGTH] < 5),
                shapes[:, Shape.STRAY_SIGNS] > 0,
                shapes[:, Shape.CAPITALS_WITHIN : Shape.SIGNS_IN_A_ROW].any(1),
                shapes[:, Shape.LENGTH] == 1,
                ~small,
            ]
        ).astype(np.float32)
        sums = np.cumsum(np.pad(signs, ((5, 4), (0, 0))), 0)
        near = (sums[9:] - sums[:-9] - signs) / 8
        whole = (signs.sum(0) - signs) / (len(signs) + 20)
        return np.sqrt(np.hstack([near, whole]))


def passages(text: str, model: LanguageModel | None) -> Iterator[Passage]:
    """Of about equal length, and cut between tokens. A blank stretch gives none."""
    count = len(text) // LONGEST_PASSAGE + 1
    start = 0
    for number in range(1, count + 1):
        cut = len(text) * number // count
        end = rest.end() if (rest := _TOKEN.match(text, cut)) else cut
        if text[start:end].strip():
            yield Passage(text, start, end, model)
        start = end
