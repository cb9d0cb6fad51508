"""Lines as upright rectangles on a page without its skew, where their order can be reasoned out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.recognize.layout.lines import TextLine

Values = NDArray[np.float64]


class Frames(NamedTuple):
    """An entry for each line."""

    left: Values
    right: Values
    #: The middle row at the line's left end, and at its right end.
    first: Values
    last: Values
    size: Values

    @property
    def middle(self) -> Values:
        return (self.first + self.last) / 2

    @property
    def width(self) -> Values:
        return self.right - self.left

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Frames":
        return Frames(*(values[chosen] for values in self))


def page_slope(lines: Sequence[TextLine]) -> float:
    """The median slope, by length."""
    lines = sorted(lines, key=lambda line: line.slope)
    lengths = np.cumsum([(line.length / line.size) ** 2 for line in lines])
    return lines[int(np.searchsorted(lengths, lengths[-1] / 2))].slope


def frame(lines: Sequence[TextLine], slope: float) -> Frames:
    ends = [(line.xs[0], line.xs[-1], line.ys[0], line.ys[-1], line.size) for line in lines]
    left, right, first, last, size = np.array(ends, float).reshape(-1, 5).T
    return Frames(
        left + slope * first, right + slope * last, first - slope * left, last - slope * right, size
    )


def body_size(frames: Frames) -> float:
    """The size of most of the text."""
    order = np.argsort(frames.size)
    letters = np.cumsum((frames.width / frames.size)[order])
    return float(frames.size[order[np.searchsorted(letters, letters[-1] / 2)]])


def leading(frames: Frames) -> float:
    """The usual distance from a line to the one under it."""
    frames = frames.only(np.argsort(frames.middle))
    middle, size = frames.middle, body_size(frames)
    distances = []
    for index in range(0, len(middle), max(len(middle) // 40, 1)):
        under = (frames.left < frames.right[index]) & (frames.right > frames.left[index])
        under &= middle > middle[index] + size
        if under.any():
            distances.append(middle[under][0] - middle[index])
    return float(np.clip(np.median(distances), 1.8 * size, 6 * size)) if distances else 2.5 * size
