"""Which word follows which: how much likelier than by chance."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from foxing.language.stored import Arrays

Keys = NDArray[np.uint32]

_DISCOUNT = 0.85
# Values are kept as logarithms in one byte.
_STEPS, _LOWEST = 12, -7


def keys_of(words: Iterable[str]) -> Keys:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


class Pairs:
    """With absolute discounting, P(right | left) / P(right) is a lift plus the left's unseen share.

    The lift is under the pair's key, and the seen share under the left word's with a right of 0.
    Both are 0 where they are missing, so two tables mix by their weighted sum.
    """

    def __init__(self, keys: Keys, values: NDArray[np.float32]) -> None:
        self._keys, self._values = keys, values

    @classmethod
    def of(
        cls,
        counts: Mapping[tuple[str, str], float],
        frequency: Callable[[str], float],
        uncounted: Mapping[str, float] | None = None,
    ) -> "Pairs":
        """`uncounted` is how often each left word occurred in pairs that were cut from the list."""
        totals: Counter[str] = Counter(uncounted)
        seen: Counter[str] = Counter()
        for (left, _), count in counts.items():
            totals[left] += count  # type: ignore[assignment]
            seen[left] += count - _DISCOUNT  # type: ignore[assignment]
        lifts = [
            (count - _DISCOUNT) / (totals[left] + 1) / frequency(right)
            for (left, right), count in counts.items()
        ]
        shares = [count / (totals[left] + 1) for left, count in seen.items()]
        lefts = keys_of([*(left for left, _ in counts), *seen])
        rights = keys_of([*(right for _, right in counts), *[""] * len(seen)])
        keys, first = np.unique(_joint(lefts, rights), return_index=True)
        return cls(keys, np.array(lifts + shares, np.float32)[first])

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Pairs":
        values = np.exp(np.arange(256, dtype=np.float32) / _STEPS + _LOWEST)
        keys = np.cumsum(arrays[f"{name}_keys"], dtype=np.uint32)
        return cls(keys, values[arrays[f"{name}_values"]])

    def arrays(self, name: str) -> Arrays:
        steps = np.clip(((np.log(self._values) - _LOWEST) * _STEPS).round(), 0, 255)
        # Differences compress.
        keys = np.diff(self._keys, prepend=np.uint32(0))
        return {f"{name}_keys": keys, f"{name}_values": steps.astype(np.uint8)}

    def mixed_with(self, other: "Pairs", weight: float) -> "Pairs":
        keys, places = np.unique(np.append(self._keys, other._keys), return_inverse=True)
        values = np.append(self._values * (1 - weight), other._values * weight)
        return Pairs(keys, np.bincount(places, values).astype(np.float32))

    def ratios(
        self, lefts: Keys, rights: Keys, unseen: NDArray[np.float32] | float = 1
    ) -> NDArray[np.float32]:
        """`unseen` is a coarser table's ratio for the same pairs."""
        left_over = np.maximum(1 - self._find(lefts, np.zeros_like(lefts)), 0.03)
        return np.asarray(self._find(lefts, rights) + left_over * unseen, np.float32)

    def _find(self, lefts: Keys, rights: Keys) -> NDArray[np.float32]:
        keys = _joint(lefts, rights)
        places = np.searchsorted(self._keys, keys)
        found = self._keys.take(places, mode="clip") == keys
        return np.asarray(self._values.take(places, mode="clip") * found, np.float32)


def _joint(lefts: Keys, rights: Keys) -> Keys:
    return np.asarray(lefts * np.uint32(0x9E3779B1) + rights, np.uint32)
