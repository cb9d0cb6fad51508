"""Turns the detector's maps into lines and rules."""

import cv2
import numpy as np

from foxing.recognize.layout.lines import Scan, TextLine
from foxing.recognize.layout.maps import Maps, Plane

_FAINTEST, _SURE = 0.3, 0.5
# Lines may bend, so they get a point for every so many sizes of their length.
_STRETCH = 10


def trace_lines(maps: Maps, scan: Scan, scale: float) -> list[TextLine]:
    """`scale` is that of the image which the detector saw."""
    lines = []
    for columns, rows, chances in _ridges(maps.cores):
        size = float(np.median(maps.sizes[rows.astype(int) // 2, columns // 2]))
        if chances.mean() >= _SURE and 2 * (columns[-1] + 1 - columns[0]) >= 0.6 * size:
            xs, ys = _course(2.0 * columns + 1, 2 * rows + 1, _STRETCH * size)
            lines.append(TextLine(scan, xs / scale, ys / scale, size / scale))
    return lines


def trace_rules(maps: Maps, scan: Scan, scale: float) -> list[TextLine]:
    """Printed rules that run across the page, as lines of no size."""
    courses = (_course(4.0 * xs + 2, 4 * ys + 2, 200) for xs, ys, _ in _ridges(maps.rules))
    return [TextLine(scan, xs / scale, ys / scale, 0) for xs, ys in courses if xs[-1] - xs[0] > 30]


def _ridges(chances: Plane) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The columns, rows and chances along each crest. Crests stay apart where slopes touch."""
    smooth = cv2.blur(chances, (3, 1))
    smooth = cv2.sepFilter2D(smooth, -1, np.ones(1), np.array([0.15, 0.7, 0.15]))
    crests = (smooth >= cv2.dilate(smooth, np.ones((3, 1), np.uint8))) & (chances > _FAINTEST)
    thick = cv2.dilate(crests.view(np.uint8), np.ones((2, 1), np.uint8))
    _, labels = cv2.connectedComponents(thick)
    rows, columns = np.nonzero(crests)
    if not len(rows):
        return []
    order = np.lexsort((columns, labels[rows, columns]))
    rows, columns = rows[order], columns[order]
    above = smooth[np.maximum(rows - 1, 0), columns]
    below = smooth[np.minimum(rows + 1, len(smooth) - 1), columns]
    exact = rows + (below - above) / (above + below + smooth[rows, columns])
    cuts = np.flatnonzero(np.diff(labels[rows, columns])) + 1
    parts = (np.split(values, cuts) for values in (columns, exact, chances[rows, columns]))
    return list(zip(*parts, strict=True))


def _course(xs: np.ndarray, ys: np.ndarray, stretch: float) -> tuple[np.ndarray, np.ndarray]:
    """A few smooth points through many rough ones, from end to end."""
    left, right = xs[0] - 1, xs[-1] + 1
    count = min(round((right - left) / stretch), len(xs) // 2)
    if count < 2:
        return np.array([left, right]), np.full(2, ys.mean())
    starts = np.arange(count) * len(xs) // count
    counts = np.diff(starts, append=len(xs))
    x, y = np.add.reduceat(xs, starts) / counts, np.add.reduceat(ys, starts) / counts
    slope = (y[-1] - y[0]) / max(x[-1] - x[0], 1)
    first, last = y[0] - slope * (x[0] - left), y[-1] + slope * (right - x[-1])
    return np.array([left, *x, right]), np.array([first, *y, last])
