"""A word list as a letter tree in arrays, so that thousands of words are walked at once."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.int32]
Bytes = NDArray[np.uint8]

#: A step that leaves the tree leads to NOWHERE, and so does each step from there.
NOWHERE, ROOT = 0, 1
LONGEST_WORD = 30
#: A node's children are the bits of one 64-bit number. The last symbols are not letters.
MOST_LETTERS = 61
BETWEEN_WORDS, PADDING, FOREIGN = 61, 62, 63
#: Costs are negative natural logarithms of probabilities, kept in these steps of a nat.
STEPS = 10
NO_WORD = 255


class Trie:
    """Nodes are numbered level by level, so that a node's children follow each other."""

    def __init__(self, alphabet: str, labels: Bytes, children: Bytes, costs: Bytes) -> None:
        self.alphabet, self.labels, self.children, self.costs = alphabet, labels, children, costs
        self._ends = np.cumsum(children, dtype=np.int32) + ROOT + 1
        self._firsts = self._ends - children
        # The sums wrap around, and their differences are right all the same.
        bits = np.cumsum(np.uint64(1) << labels)
        self._masks = bits[self._ends - 1] - bits[self._firsts - 1]
        self._symbols = np.full(max(map(ord, alphabet), default=0) + 2, FOREIGN, np.uint8)
        self._symbols[[ord(letter) for letter in alphabet]] = range(len(alphabet))
        self._symbols[0] = PADDING

    @classmethod
    def of(cls, frequencies: Mapping[str, float], letters: str = "") -> "Trie":
        """Less the words that are too long, or need more than these or the commonest letters."""
        alphabet = set(letters or dict(Counter("".join(frequencies)).most_common(MOST_LETTERS)))
        words = sorted(w for w in frequencies if len(w) <= LONGEST_WORD and alphabet.issuperset(w))
        codes = code_points(words, LONGEST_WORD + 1)
        symbols = np.searchsorted(sorted(map(ord, alphabet)), codes).astype(np.uint8)
        lengths = np.count_nonzero(codes, axis=1)
        shared = np.append(0, np.argmax(codes[1:] != codes[:-1], axis=1))[: len(words)]
        nodes = np.full(len(words), ROOT)
        labels, parents = [np.zeros(ROOT + 1, np.uint8)], []
        for depth in range(LONGEST_WORD):
            new = (shared <= depth) & (lengths > depth)
            parents.append(nodes[new])
            nodes = np.where(lengths > depth, sum(map(len, labels)) + np.cumsum(new) - 1, nodes)
            labels.append(symbols[new, depth])
        size = sum(map(len, labels))
        costs = np.full(size, NO_WORD, np.uint8)
        steps = -STEPS * np.log([frequencies[word] for word in words])
        costs[nodes] = np.clip(steps.round(), 0, NO_WORD - 1)
        children = np.bincount(np.concatenate(parents), minlength=size).astype(np.uint8)
        return cls("".join(sorted(alphabet)), np.concatenate(labels), children, costs)

    def symbols(self, codes: NDArray[np.uint32]) -> Bytes:
        return self._symbols.take(codes, mode="clip")

    def step(self, nodes: Nodes, symbols: Bytes) -> Nodes:
        masks, bits = self._masks[nodes], np.uint64(1) << symbols
        child = self._firsts[nodes] + np.bitwise_count(masks & (bits - np.uint64(1)))
        return np.asarray(child * (masks & bits != 0), np.int32)

    def nodes(self, words: Sequence[str]) -> Nodes:
        """Where each word leads."""
        longest = min(max(map(len, words), default=1), LONGEST_WORD + 1)
        nodes = np.full(len(words), ROOT, np.int32)
        for symbols in self.symbols(code_points(words, max(longest, 1))).T:
            nodes = np.where(symbols == PADDING, nodes, self.step(nodes, symbols))
        return nodes

    @functools.cached_property
    def levels(self) -> list[int]:
        """The first node of each depth, and then the number of nodes."""
        levels = [ROOT, ROOT + 1]
        while levels[-1] < len(self.costs):
            levels.append(int(self._ends[levels[-1] - 1]))
        return levels

    @functools.cached_property
    def cheapest(self) -> NDArray[np.int16]:
        """The cost of the commonest word that begins as each node does."""
        cheapest = self.costs.astype(np.int16)
        for start, end in reversed(list(pairwise(self.levels[:-1]))):
            parents = start + np.flatnonzero(self.children[start:end])
            below = cheapest[: self._ends[end - 1]]
            cheapest[parents] = np.minimum(
                cheapest[parents], np.minimum.reduceat(below, self._firsts[parents])
            )
        cheapest[NOWHERE] = np.iinfo(np.int16).max
        return cheapest

    def entries(self) -> Iterator[tuple[str, int]]:
        """Each word, with its node."""
        spelt = [""] * (ROOT + 1)
        parents = np.repeat(np.arange(len(self.costs)), self.children).tolist()
        for parent, label in zip(parents, self.labels[ROOT + 1 :].tolist(), strict=True):
            spelt.append(spelt[parent] + self.alphabet[label])
        return ((spelt[node], node) for node in np.flatnonzero(self.costs != NO_WORD).tolist())


def code_points(words: Sequence[str], width: int) -> NDArray[np.uint32]:
    """A row for each word, cut or filled with zeros to the width."""
    return np.array(words, f"<U{width}").view(np.uint32).reshape(len(words), width)
