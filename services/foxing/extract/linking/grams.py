"""The trigrams by which similar names are found."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

#: Skeletons of other lengths are found only by their exact key.
LENGTHS = range(3, 49)
NUMBER = np.dtype("<u4")

_BITS = 21  # of a code point


def trigrams(skeletons: Sequence[str]) -> NDArray[np.int64]:
    """A row for each of the skeletons, which are equally long. Their ends count twice."""
    padded = "".join(f"  {skeleton}  " for skeleton in skeletons).encode("utf-32-le")
    points = np.frombuffer(padded, NUMBER).reshape(len(skeletons), -1).astype(np.int64)
    return points[:, :-2] << 2 * _BITS | points[:, 1:-1] << _BITS | points[:, 2:]


def postings(skeletons: Sequence[str], numbered: Sequence[int]) -> Iterator[tuple[int, bytes]]:
    """Each trigram with the numbers of the skeletons that have it."""
    grams = trigrams(skeletons)
    order = np.argsort(grams, axis=None, kind="stable")
    found, numbers = grams.ravel()[order], np.array(numbered, NUMBER)[order // grams.shape[1]]
    new = np.append(True, (found[1:] != found[:-1]) | (numbers[1:] != numbers[:-1]))
    found, numbers = found[new], numbers[new]
    distinct, starts = np.unique(found, return_index=True)
    packed, bounds = numbers.tobytes(), [*(starts * NUMBER.itemsize).tolist(), numbers.nbytes]
    for gram, (start, end) in zip(distinct.tolist(), pairwise(bounds), strict=True):
        yield gram, packed[start:end]
