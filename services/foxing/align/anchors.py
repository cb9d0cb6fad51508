"""Finds where a window of the reference lies in the output, however noisy.

Chiron et al. compare windows by the distribution of their characters. Here it is that of their
short character n-grams, which an index can look up without trying every pair of windows.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

# The most places of n-grams that one window may vote with. Its rarest n-grams go first.
_MAX_VOTES = 8192
_MIN_VOTES = 2
_PLACE_BITS = np.uint64(32)


class Anchors:
    """An index of the given spans of the output."""

    def __init__(self, output: str, spans: Iterable[tuple[int, int]], gram: int) -> None:
        self._gram = gram
        parts = [np.empty(0, np.uint64)]
        for start, end in spans:
            keys = self._keys(output[start:end])
            keys |= np.arange(start, start + len(keys), dtype=np.uint64)
            parts.append(keys)
        self._entries = np.concatenate(parts)
        self._entries.sort()

    def _keys(self, text: str) -> NDArray[np.uint64]:
        """A hash of each n-gram in the upper half of a word. The lower half is for its place."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        count = max(len(codes) - self._gram + 1, 0)
        hashes = np.zeros(count, np.uint32)
        for offset in range(self._gram):
            hashes += codes[offset : offset + count]
            hashes *= np.uint32(0x9E3779B1)
        return hashes.astype(np.uint64) << _PLACE_BITS

    def find(self, window: str, expected: int, free: bytearray) -> Iterator[tuple[int, int]]:
        """Likely matches, each an offset in the window and its place in the free output.

        Of places that are about as likely, the one nearest to `expected` comes first, so that text
        which occurs twice keeps its order.
        """
        offsets, places = self._votes(window)
        usable = np.frombuffer(free, np.bool_)[places]
        offsets, places = offsets[usable], places[usable]
        if not len(places):
            return
        order = np.argsort(places - offsets, kind="stable")
        offsets, places = offsets[order], places[order]
        # Votes for one place agree on where the window begins, but for the drift of lost and
        # added characters.
        begins = places - offsets
        drift = 4 + len(window) // 16
        support = np.searchsorted(begins, begins + drift, "right") - np.arange(len(begins))
        best = int(support.argmax())
        if support[best] < _MIN_VOTES:
            return
        likely = np.flatnonzero(2 * support > support[best])
        nearest = int(likely[np.abs(begins[likely] - expected).argmin()])
        for first in (nearest, best) if abs(begins[nearest] - begins[best]) > drift else (best,):
            middle = first + support[first] // 2
            yield int(offsets[middle]), int(places[middle])

    def _votes(self, window: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        keys = self._keys(window)
        firsts = np.searchsorted(self._entries, keys)
        counts = np.searchsorted(self._entries, keys | np.uint64(0xFFFFFFFF)) - firsts
        rarest = np.argsort(counts, kind="stable")
        # In text that only repeats itself, even the rarest n-gram is too common to use whole.
        counts = np.minimum(counts[rarest], _MAX_VOTES // 8)
        within = np.cumsum(counts) <= _MAX_VOTES
        rarest, counts = rarest[within], counts[within]
        shifts = np.repeat(firsts[rarest] - (np.cumsum(counts) - counts), counts)
        entries = self._entries[shifts + np.arange(len(shifts))]
        return np.repeat(rarest, counts), entries.astype(np.uint32).astype(np.int64)
