"""Cuts words into the pieces of a model's vocabulary, and holds a vector for each piece."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foxing.extract.trained.restoring import Restorer
from foxing.extract.trained.spelling import uncapitalized

#: Only garbage has more, and it would crowd its neighbours out of the window.
MOST_PIECES = 8
# The best step of a 16-level scale for normally distributed values, in standard deviations.
_STEP = 0.335

Floats = NDArray[np.float32]


class Splitter:
    def __init__(self, tokenizer: Tokenizer, opening: Sequence[int], closing: Sequence[int]):
        """`opening` and `closing` are the pieces that the encoder wants around a text."""
        self.tokenizer, self.opening, self.closing = tokenizer, list(opening), list(closing)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        #: Only a model that was trained with noise has one.
        self.restorer: Restorer | None = None
        self.split = functools.lru_cache(maxsize=2**16)(self._split)

    def __call__(self, words: Sequence[str]) -> tuple[NDArray[np.int64], Floats]:
        """The pieces, and the matrix [words, pieces] that averages each word's own."""
        split = list(map(self.split, words))
        pieces = [*self.opening, *(piece for word in split for piece in word), *self.closing]
        lengths = np.array(list(map(len, split)))
        owners = np.repeat(np.arange(len(words)), lengths)
        pooling = np.zeros((len(words), len(pieces)), np.float32)
        pooling[owners, np.arange(len(owners)) + len(self.opening)] = 1 / lengths[owners]
        return np.array(pieces, np.int64), pooling

    def _split(self, word: str) -> list[int]:
        word = uncapitalized(word)
        word = self.restorer(word) if self.restorer else word
        # After a space, because some vocabularies mark the piece that begins a word so.
        encoding = self.tokenizer.encode(f" {word}", add_special_tokens=False)
        pieces: list[int] = encoding.ids
        # A normalizer can leave nothing of an invisible character, yet every word needs a vector.
        return pieces[:MOST_PIECES] or [0]


class Vectors(NamedTuple):
    """Four bits a value, because the vocabulary is most of a multilingual model."""

    packed: NDArray[np.uint8]
    row_steps: Floats
    column_means: Floats
    column_spreads: Floats

    @classmethod
    def pack(cls, table: Floats) -> "Vectors":
        means, spreads = table.mean(0), table.std(0) + 1e-8
        standard = (table - means) / spreads
        steps = _STEP * np.sqrt((standard**2).mean(1, keepdims=True)) + 1e-8
        levels = np.clip(np.floor(standard / steps) + 8, 0, 15).astype(np.uint8)
        levels = np.pad(levels, ((0, 0), (0, levels.shape[1] % 2)))
        low, high = np.split(levels, 2, axis=1)
        return cls(low | high << 4, steps, means, spreads)

    def of(self, pieces: NDArray[np.int64]) -> Floats:
        packed = self.packed[pieces]
        levels = np.concatenate([packed & 15, packed >> 4], axis=-1)[:, : len(self.column_means)]
        standard = (levels.astype(np.float32) - 7.5) * self.row_steps[pieces]
        vectors: Floats = standard * self.column_spreads + self.column_means
        return vectors
