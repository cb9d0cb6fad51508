"""A line of text on a scan: where it runs, and how to cut it out straight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foxing.recognize.layout.maps import Grey
from foxing.v1.document_pb2 import Box

Point = tuple[int, int]

#: How far letters reach from a line's middle, in heights of its small letters.
ASCENT, DESCENT = 1.15, 1.0


class Scan:
    """A page turned upright by `turns` quarter turns anticlockwise, at several resolutions."""

    def __init__(self, pixels: Grey, turns: int = 0) -> None:
        self.turns = turns % 4
        self._given = pixels
        self._levels = [np.ascontiguousarray(np.rot90(pixels, self.turns))]
        self.height, self.width = self._levels[0].shape

    def turned(self, turns: int) -> "Scan":
        return Scan(self._given, self.turns + turns)

    def level(self, scale: float) -> tuple[Grey, int]:
        """The smallest halving with at least `scale` of the resolution, and its reduction."""
        wanted = max(math.floor(math.log2(min(1 / scale, self.height, self.width))), 0)
        while len(self._levels) <= wanted:
            last = self._levels[-1]
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            half = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self._levels.append(np.asarray(half, np.uint8))
        return self._levels[wanted], 2**wanted

    def resized(self, scale: float) -> Grey:
        image, reduction = self.level(scale)
        height, width = (max(round(side * scale * reduction), 1) for side in image.shape)
        shrinks = scale * reduction < 1
        how = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        return np.asarray(cv2.resize(image, (width, height), interpolation=how), np.uint8)

    def as_given(self, x: float, y: float) -> Point:
        """A point of the upright page, in the pixels of the image before it was turned."""
        x, y = min(max(round(x), 0), self.width), min(max(round(y), 0), self.height)
        width, height = self.width, self.height
        return ((x, y), (height - y, x), (width - x, height - y), (y, width - x))[self.turns]


@dataclass(eq=False)
class TextLine:
    scan: Scan
    #: Points along the middle of the small letters, from left to right on the upright page.
    xs: NDArray[np.float64]
    ys: NDArray[np.float64]
    #: The height of the small letters, or of the capitals in a line that has few others.
    size: float

    @property
    def length(self) -> float:
        return float(self.xs[-1] - self.xs[0])

    @property
    def slope(self) -> float:
        return float(self.ys[-1] - self.ys[0]) / self.length

    def between(self, left: float, right: float) -> "TextLine":
        """The line cut short, or drawn on, to these columns."""
        xs = np.array([left, *self.xs[(self.xs > left) & (self.xs < right)], right])
        beyond = xs - np.clip(xs, self.xs[0], self.xs[-1])
        ys = np.interp(xs, self.xs, self.ys) + beyond * self.slope
        return TextLine(self.scan, xs, ys, self.size)

    def cut(self, height: int = 48, sizes: float = 2.4) -> Grey:
        """The line made straight, `height` pixels high, showing `sizes` times its size."""
        step = self.size * sizes / height
        image, reduction = self.scan.level(1 / step / 1.15)
        angle = math.atan(self.slope)
        width = min(max(round(self.length / math.cos(angle) / step), 4), 32_000)
        xs = self.xs[0] + (np.arange(width) + 0.5) * (self.length / width)
        ys = np.interp(xs, self.xs, self.ys)
        down = (np.arange(height, dtype=np.float32)[:, None] + 0.5 - height / 2) * (
            step / reduction
        )
        # OpenCV remaps only from images under 32,768 pixels a side, so it gets just this part.
        reach = self.size * sizes
        top, left = (max(int((low - reach) / reduction), 0) for low in (ys.min(), xs[0]))
        bottom, right = (int((high + reach) / reduction) + 2 for high in (ys.max(), xs[-1]))
        columns = (xs / reduction - 0.5 - left).astype(np.float32) - down * math.sin(angle)
        rows = (ys / reduction - 0.5 - top).astype(np.float32) + down * math.cos(angle)
        part = image[min(top, len(image) - 1) : bottom, min(left, image.shape[1] - 1) : right]
        straight = cv2.remap(part, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(straight, np.uint8)

    def quadrilateral(self, start: float = 0, end: float = 1) -> list[Point]:
        """Around a part of the line, given as fractions of its length, clockwise from top left."""
        (left, right), (first, last) = (values.tolist() for values in self._at([start, end]))
        up, down = ASCENT * self.size, DESCENT * self.size
        corners = (left, first - up), (right, last - up), (right, last + down), (left, first + down)
        return [self.scan.as_given(x, y) for x, y in corners]

    def box(self, start: float = 0, end: float = 1) -> Box:
        return self.boxes([start], [end])[0]

    def boxes(self, starts: Sequence[float], ends: Sequence[float]) -> list[Box]:
        (lefts, firsts), (rights, lasts) = self._at(starts), self._at(ends)
        tops = np.minimum(firsts, lasts) - ASCENT * self.size
        bottoms = np.maximum(firsts, lasts) + DESCENT * self.size
        boxes = []
        for left, top, right, bottom in np.stack([lefts, tops, rights, bottoms], 1).tolist():
            (x, y), (u, v) = self.scan.as_given(left, top), self.scan.as_given(right, bottom)
            boxes.append(Box(left=min(x, u), top=min(y, v), right=max(x, u), bottom=max(y, v)))
        return boxes

    def baseline(self, start: float = 0, end: float = 1) -> list[Point]:
        xs, ys = (values.tolist() for values in self._at([start, (start + end) / 2, end]))
        return [self.scan.as_given(x, y + self.size / 2) for x, y in zip(xs, ys, strict=True)]

    def _at(self, fractions: Sequence[float]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        xs = self.xs[0] + np.array(fractions) * self.length
        return xs, np.interp(xs, self.xs, self.ys)


@dataclass
class TextRegion:
    lines: list[TextLine]
    #: "heading", "marginalia", or empty for running text.
    role: str = ""
