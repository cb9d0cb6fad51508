"""How likely a run of letters is in each language, from character 5-grams within words."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SPELLING = Path(__file__).with_name("spelling.npz")

ORDER = 5
# A language is a sorted array. An entry is a gram's hash above its cost, in steps of a nat.
COST_BITS = 6
COST_STEPS = 5

_BACKING_OFF = 0.9
_UNSEEN = 12.0
#: A page that costs more than this for each letter is in none of the languages.
_FOREIGN = 3.3
_SIGN = 2.2
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_SIGNS = re.compile(r"[^\w\s\u0364]|[\d_]")
# A capital after a small letter, or a figure or bracket against a letter.
_ODDITY = re.compile(r"[a-zß-ÿ](?=[A-ZÀ-Þ\d(\[{|])|[\d)\]}|!?](?=[^\W\d])")
_ODDITY_COST = 4.0


def letters_of(text: str) -> str:
    """As the grams were counted: small letters, with a space on each side of a word."""
    text = text.replace("aͤ", "ä").replace("oͤ", "ö").replace("uͤ", "ü").casefold()
    return _NOT_LETTERS.sub(" ", f" {text} ")


def gram_keys(letters: str) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The keys of the 1- to 5-grams that end at each letter, and how many stay in its word."""
    codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32)
    hashes = np.empty((ORDER, len(codes)), np.uint64)
    previous = np.zeros(len(codes), np.uint64)
    for order in range(ORDER):
        mixed = (previous + np.roll(codes, order)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[order] = previous = mixed ^ (mixed >> np.uint64(29))
    places = np.arange(len(codes))
    last_space = np.roll(np.maximum.accumulate(np.where(codes == 32, places, 0)), 1)
    keys = (hashes >> np.uint64(32 + COST_BITS)).astype(np.uint32)
    return keys, np.clip(places - last_space + 1, 1, ORDER)


class Spelling:
    def __init__(self, path: Path = SPELLING) -> None:
        self._path = path
        self._tables: dict[str, NDArray[np.uint32]] = {}
        with np.load(path) as stored:
            self._languages = list(stored)

    def _table(self, language: str) -> NDArray[np.uint32]:
        if language not in self._tables:
            with np.load(self._path) as stored:
                # Stored as differences, which compress.
                self._tables[language] = np.cumsum(stored[language], dtype=np.uint32)
        return self._tables[language]

    def language_of(self, text: str) -> str | None:
        letters = letters_of(text[:600])
        if len(letters) < 20:
            return None
        grams = gram_keys(letters)
        costs = {name: float(self._letter_costs(*grams, name).mean()) for name in self._languages}
        best = min(costs, key=costs.__getitem__)
        return best if costs[best] < _FOREIGN else None

    def costs(self, texts: Sequence[str], language: str) -> NDArray[np.float64]:
        """Each text's negative log likelihood, roughly."""
        others = [
            _SIGN * len(_SIGNS.findall(text)) + _ODDITY_COST * len(_ODDITY.findall(text))
            for text in texts
        ]
        return np.asarray(self.word_costs(texts, language) + others, np.float64)

    def word_costs(self, texts: Sequence[str], language: str) -> NDArray[np.float64]:
        """That of each text's letters alone."""
        spelt = [letters_of(text) for text in texts]
        each = self._letter_costs(*gram_keys("".join(spelt)), language)
        starts = np.cumsum([0, *map(len, spelt[:-1])])
        each[starts] = 0
        return np.add.reduceat(each, starts)

    def _letter_costs(
        self, keys: NDArray[np.uint32], orders: NDArray[np.intp], language: str
    ) -> NDArray[np.float64]:
        table = self._table(language)
        entries = table[np.minimum(np.searchsorted(table, keys << COST_BITS), len(table) - 1)]
        costs = np.full(len(orders), _UNSEEN)
        for order, (key, entry) in enumerate(zip(keys, entries, strict=True), 1):
            known = (entry >> COST_BITS == key) & (order <= orders)
            cost = (entry & (2**COST_BITS - 1)) / COST_STEPS + _BACKING_OFF * (orders - order)
            costs[known] = cost[known]
        return costs


@functools.cache
def shipped_spelling() -> Spelling:
    return Spelling()
