"""A language's words: how common each is, and how often it has a capital within a sentence."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from foxing.language.stored import LANGUAGES, SHIPPED, Arrays, read_arrays
from foxing.language.trie import NO_WORD, STEPS, Bytes, Trie

_CAPITAL_STEPS = 15
_CAPITALS_OF_UNKNOWN_WORDS = 0.55


class Lexicon:
    """Words are runs of small letters: `l'homme` and `don't` are two words each."""

    def __init__(self, trie: Trie, capitals: Bytes) -> None:
        self.trie = trie
        self._capitals = capitals

    @classmethod
    def of(cls, frequencies: Mapping[str, float], capitals: Mapping[str, float]) -> "Lexicon":
        trie = Trie.of(frequencies)
        words = list(frequencies)
        stored = np.zeros(len(trie.costs), np.uint8)
        shares = np.array([capitals.get(word, _CAPITALS_OF_UNKNOWN_WORDS) for word in words])
        stored[trie.nodes(words)] = (shares * _CAPITAL_STEPS).round()
        return cls(trie, stored)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Lexicon":
        parts = (arrays[f"lexicon_{name}"] for name in ("labels", "children", "costs"))
        return cls(Trie(str(arrays["lexicon_alphabet"]), *parts), arrays["lexicon_capitals"])

    def arrays(self) -> Arrays:
        return {
            "lexicon_alphabet": np.array(self.trie.alphabet),
            "lexicon_labels": self.trie.labels,
            "lexicon_children": self.trie.children,
            "lexicon_costs": self.trie.costs,
            "lexicon_capitals": self._capitals,
        }

    def costs(self, words: Sequence[str]) -> NDArray[np.float64]:
        """The negative logarithm of each word's frequency; infinite for an unknown one."""
        steps = self.trie.costs[self.trie.nodes(words)]
        return np.where(steps == NO_WORD, np.inf, steps / STEPS)

    def capital_shares(self, words: Sequence[str]) -> NDArray[np.float64]:
        nodes = self.trie.nodes(words)
        shares = self._capitals[nodes] / _CAPITAL_STEPS
        return np.where(self.trie.costs[nodes] == NO_WORD, _CAPITALS_OF_UNKNOWN_WORDS, shares)


@functools.cache
def lexicon_of(language: str) -> Lexicon | None:
    if language not in LANGUAGES:
        return None
    return Lexicon.from_arrays(read_arrays(SHIPPED / f"{language}.npz", "lexicon"))
