"""A language model: how likely a token is, alone and beside its neighbours.

A token is what stands between spaces. Its units are words, numbers and single signs.
"""

import functools
import re
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.lexicon import Lexicon, lexicon_of
from foxing.language.network import Floats
from foxing.language.old_spelling import modern_forms
from foxing.language.pairs import Keys, Pairs, keys_of
from foxing.language.shapes import sign_cost
from foxing.language.spelling import shipped_spelling
from foxing.language.stored import LANGUAGES, SHIPPED, Arrays, read_arrays
from foxing.language.trie import LONGEST_WORD

UNIT = re.compile(r"[^\W\d_]+|\d+|\S")
WORD = re.compile(r"[^\W\d_]+")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,30})-([^\W\d_]+)")
#: Stands for the cost of a word that the lexicon lacks, where a feature must be finite.
UNKNOWN = 21.0

_BEING_UNKNOWN = 4.5
_BEING_OLD = 5.0
# The cost of joining two words into one, and the shortest part.
_COMPOUNDING = {"de": (0.0, 3), "en": (4.0, 4), "fr": (6.0, 4)}
_REMEMBERED_UNITS = 200_000
_PAIRED_SIGNS = ".,;:!?'-"


class Trait(IntEnum):
    """The columns of `Tokens.traits`."""

    COST = 0
    #: Of the first word's being written with a capital, or without, within a sentence.
    CASE_COST = auto()
    CAPITAL_SHARE = auto()
    WORDS = auto()
    #: Letters in words that the lexicon lacks, and in those that are not old or compound either.
    UNKNOWN_LETTERS = auto()
    UNEXPLAINED_LETTERS = auto()
    #: These are of its least likely word.
    LEXICON_COST = auto()
    OLD_FORM_COST = auto()
    COMPOUND_COST = auto()
    COST_PER_LETTER = auto()
    WORD_LENGTH = auto()
    INNER_FIT = auto()


class Tokens(NamedTuple):
    traits: Floats
    #: The keys of each token's first and last unit: as a word, and as a class of words.
    firsts: Keys
    lasts: Keys


class _Unit(NamedTuple):
    cost: float
    capital_share: float = 0.5
    lexicon_cost: float = 0
    old_form_cost: float = 0
    compound_cost: float = 0
    cost_per_letter: float = 0
    letters: int = 0


class LanguageModel:
    def __init__(self, arrays: Arrays, lexicon: Lexicon | None = None) -> None:
        self.language = str(arrays["language"])
        self.lexicon = lexicon or Lexicon.from_arrays(arrays)
        self.word_pairs = Pairs.from_arrays(arrays, "word_pairs")
        self.class_pairs = Pairs.from_arrays(arrays, "class_pairs")
        self.common_words = frozenset(arrays["common_words"].tolist())
        self._units: dict[str, tuple[float, ...]] = {}

    def describe(self, tokens: Sequence[str]) -> Tokens:
        units = [UNIT.findall(token) or [" "] for token in self._mended(tokens)]
        if not units:
            return Tokens(np.zeros((0, len(Trait)), np.float32), *np.zeros((2, 0, 2), np.uint32))
        flat = [unit for each in units for unit in each]
        counts = np.array([len(each) for each in units])
        starts = np.cumsum(counts) - counts
        table = self._look_up([unit.lower() for unit in flat])
        cost, capitals, listed, old, compound, per_letter, letters = table[:, :-2].T
        keys = table[:, -2:].astype(np.uint32)
        fits = np.append(0, self.fit(keys[:-1], keys[1:]))
        fits[starts] = 0
        owners = np.repeat(np.arange(len(tokens)), counts)
        worst = np.lexsort((-listed, -cost * (letters > 0), owners))[starts]
        first_word = np.lexsort((letters == 0, owners))[starts]
        capital = np.array([flat[place][0].isupper() for place in first_word])
        chance = np.clip(np.where(capital, capitals[first_word], 1 - capitals[first_word]), 0.02, 1)
        unknown = letters * (listed == UNKNOWN)
        unexplained = unknown * (np.minimum(old, compound) == UNKNOWN)
        totals = np.add.reduceat([cost - fits, letters > 0, unknown, unexplained, fits], starts, 1)
        traits = [totals[0], -np.log(chance), capitals[first_word], *totals[1:4]]
        traits += [column[worst] for column in (listed, old, compound, per_letter, letters)]
        columns = np.column_stack([*traits, totals[4]]).astype(np.float32)
        return Tokens(columns, keys[starts], keys[starts + counts - 1])

    def fit(self, lefts: Keys, rights: Keys) -> Floats:
        """How much likelier than by chance each right unit is after its left one, in nats."""
        classes = self.class_pairs.ratios(lefts[:, 1], rights[:, 1])
        return np.log(self.word_pairs.ratios(lefts[:, 0], rights[:, 0], classes))

    def _mended(self, tokens: Sequence[str]) -> list[str]:
        """Less the hyphen that a word kept when its lines were run together."""
        mended = list(tokens)
        broken = [
            (number, match)
            for number, token in enumerate(tokens)
            if "-" in token and (match := _BROKEN.search(token))
        ]
        forms = [form.lower() for _, m in broken for form in (m[1] + m[2], m[1], m[2])]
        costs = self.lexicon.costs(forms).reshape(-1, 3).tolist()
        for (number, match), (whole, first, second) in zip(broken, costs, strict=True):
            if whole < first + second:
                mended[number] = match.string[: match.end(1)] + match.string[match.start(2) :]
        return mended

    def _look_up(self, units: list[str]) -> NDArray[np.float64]:
        if len(self._units) > _REMEMBERED_UNITS:
            self._units.clear()
        if new := list(set(units).difference(self._units)):
            words = [unit for unit in new if unit[0].isalpha()]
            found = dict(zip(words, self._words(words), strict=True))
            names = [pair_name(unit) for unit in new]
            classes = [class_of(name, self.common_words) for name in names]
            for unit, *keys in zip(
                new, keys_of(names).tolist(), keys_of(classes).tolist(), strict=True
            ):
                self._units[unit] = (*(found.get(unit) or _Unit(sign_cost(unit))), *keys)
        return np.array([self._units[unit] for unit in units])

    def _words(self, words: list[str]) -> list[_Unit]:
        if not words:
            return []
        listed = self.lexicon.costs(words)
        spelt = shipped_spelling().word_costs(words, self.language)
        unknown = [w for w, cost in zip(words, listed, strict=True) if cost == np.inf]
        old, compound = np.full((2, len(words)), np.inf)
        old[listed == np.inf] = self._old_form_costs(unknown)
        compound[listed == np.inf] = self._compound_costs(unknown)
        ways = [listed, old + _BEING_OLD, compound, spelt + _BEING_UNKNOWN]
        lengths = np.array([len(word) for word in words])
        columns = [
            -np.logaddexp.reduce(np.negative(ways)),
            self.lexicon.capital_shares(words),
            *np.minimum([listed, old, compound - 8], UNKNOWN),
            spelt / (lengths + 1),
            lengths,
        ]
        return [_Unit(*row) for row in np.transpose(columns).tolist()]

    def _old_form_costs(self, words: list[str]) -> NDArray[np.float64]:
        forms = [
            (number, form)
            for number, word in enumerate(words)
            if len(word) <= LONGEST_WORD
            for form in modern_forms(word, self.language)
        ]
        costs = np.full(len(words), np.inf)
        owners = np.array([number for number, _ in forms], np.intp)
        np.minimum.at(costs, owners, self.lexicon.costs([form for _, form in forms]))
        return costs

    def _compound_costs(self, words: list[str]) -> NDArray[np.float64]:
        joint, shortest = _COMPOUNDING[self.language]
        cuts = [
            (number, word[:cut], word[cut:])
            for number, word in enumerate(words)
            if len(word) <= 2 * LONGEST_WORD
            for cut in range(shortest, len(word) - shortest + 1)
        ]
        parts = self.lexicon.costs([part for cut in cuts for part in cut[1:]])
        costs = np.full(len(words), np.inf)
        owners = np.array([cut[0] for cut in cuts], np.intp)
        np.minimum.at(costs, owners, parts[::2] + parts[1::2] + joint)
        return costs


def pair_name(unit: str) -> str:
    """What stands for a unit in small letters among the pairs."""
    if unit[0].isalpha() or unit in _PAIRED_SIGNS:
        return unit
    return "0" if unit[0].isdigit() else '"'


def class_of(name: str, common_words: frozenset[str]) -> str:
    """A common word is a class of its own. The others go by their ending."""
    return name if name in common_words or not name.isalpha() else f"-{name[-2:]}"


@functools.cache
def model_of(language: str) -> LanguageModel | None:
    if language not in LANGUAGES:
        return None
    arrays = read_arrays(SHIPPED / f"{language}.npz", "language", "word", "class", "common")
    return LanguageModel(arrays, lexicon_of(language))
