"""Sets of items, as sorted arrays of their keys.

A key is a serial number above the item's length in words, so that ranking needs no look-up.
"""

import functools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]

_LONGEST = (1 << 20) - 1


def key_after(last: int, length: int) -> int:
    return (last | _LONGEST) + 1 + min(length, _LONGEST)


def lengths_of(keys: Keys) -> Keys:
    return keys & _LONGEST


def union(sets: Iterable[Keys]) -> Keys:
    keys = np.sort(np.concatenate([np.empty(0, np.int64), *sets]), kind="stable")
    return keys[np.diff(keys, prepend=-1) > 0]


def intersection(sets: Iterable[Keys]) -> Keys:
    return functools.reduce(lambda a, b: b[places_in(a, b)], sets)


def places_in(wanted: Keys, keys: Keys) -> NDArray[np.intp]:
    """Where in `keys` those of `wanted` lie that it has."""
    at = np.searchsorted(keys, wanted)
    at = at[at < len(keys)]
    return np.extract(keys[at] == wanted[: len(at)], at)
