"""Reads and writes many small patches of a page at once."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foxing.degrade.sheet import Grey

Indices = NDArray[np.integer[Any]]

# So many pixels of patches are in memory at a time.
_BATCH_PIXELS = 2**16


def batches(count: int, pixels_each: int) -> Iterator[slice]:
    size = max(_BATCH_PIXELS // pixels_each, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def places(image: Grey, rows: Indices, columns: Indices) -> Indices:
    """Indices for `take` and `put`. A place beyond the edge is the nearest inside it."""
    height, width = image.shape
    found: Indices = rows.clip(0, height - 1) * width + columns.clip(0, width - 1)
    return found
