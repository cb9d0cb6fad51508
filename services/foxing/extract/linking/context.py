"""Compares the words around a mention with those known to stand around an entry."""

import functools
import math
import zlib
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from foxing.extract.linking.spelling import WORD, key_of

#: Stems are hashed, so that counting them over all of Wikipedia takes fixed memory.
STEMS = 2**20
# Cutting words short passes over inflection, and many differences between languages.
_STEM_LETTERS = 5
_SHORTEST_WORD = 4
_WINDOW = 200


def stems_of(text: str) -> set[int]:
    return stems_of_words(WORD.findall(text))


def stems_of_words(words: Iterable[str]) -> set[int]:
    return {_stem(word) for word in words if len(word) >= _SHORTEST_WORD}


@functools.lru_cache(maxsize=2**16)
def _stem(word: str) -> int:
    return zlib.crc32(key_of(word)[:_STEM_LETTERS].encode()) % STEMS


def around(text: str, start: int, end: int) -> str:
    return text[max(start - _WINDOW, 0) : end + _WINDOW]


def rarities(entries_with_stem: NDArray[np.uint32], entries: int) -> bytes:
    """The inverse document frequency of each stem, in sixteenths."""
    rarity = np.log((entries + 2) / (entries_with_stem + 1.0))
    return bytes(np.clip(16 * rarity, 1, 255).astype(np.uint8))


class Context:
    def __init__(self, stems: set[int], rarity: bytes) -> None:
        self._stems, self._rarity = stems, rarity
        self._length = self._norm(stems)

    def similarity(self, stems: Collection[int]) -> float:
        """The cosine of the two sets, each stem weighted by its rarity."""
        if not (shared := self._stems.intersection(stems)):
            return 0.0
        return self._norm(shared) ** 2 / (self._length * self._norm(stems))

    def _norm(self, stems: Iterable[int]) -> float:
        return math.hypot(*map(self._rarity.__getitem__, stems))
