"""Boxes and polygons from the numbers that files give, however odd."""

import re
from collections.abc import Iterable, Sequence

from foxing.document.builder import DocumentBuilder
from foxing.v1.document_pb2 import Box, Line, Point

Points = list[tuple[int, int]]

_NUMBER = re.compile(r"-?(?:\d{1,30}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?")
_MAX_PIXEL = 2**30


def pixel(value: float) -> int:
    return 0 if value <= 0 else round(value) if value < _MAX_PIXEL else _MAX_PIXEL


def box_of(left: float, top: float, right: float, bottom: float) -> Box | None:
    """Clipped at 0. None where it has no extent, which is how files say that they know none."""
    left, top, right, bottom = pixel(left), pixel(top), pixel(right), pixel(bottom)
    if right < left or bottom < top or (right == left and bottom == top):
        return None
    return Box(left=left, top=top, right=right, bottom=bottom)


def numbers_in(text: str) -> list[float]:
    return [float(value) for value in _NUMBER.findall(text)]


def points_of(text: str, scale: float = 1) -> Points:
    """Reads `x,y x,y` and `x y x y` alike."""
    values = [pixel(value * scale) for value in numbers_in(text)]
    return list(zip(values[::2], values[1::2], strict=False))


def box_around(points: Points) -> Box | None:
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    return box_of(min(xs), min(ys), max(xs), max(ys))


def corners(box: Box) -> Points:
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def pairs(points: Iterable[Point]) -> Points:
    return [(point.x, point.y) for point in points]


def format_points(points: Sequence[tuple[int, int]]) -> str:
    return " ".join(f"{max(x, 0)},{max(y, 0)}" for x, y in points)


def passed_over(builder: DocumentBuilder, outline: Points, line_id: str, text: str) -> bool:
    """Whether a line is a stray click in an editor: one point, and not the placeholder 0,0."""
    if len(set(outline)) != 1 or outline[0] == (0, 0):
        return False
    builder.warn(f"line {line_id} ({text!r}) is a single point, and was passed over")
    return True


def set_shape(line: Line, outline: Points, baseline: Points) -> None:
    if len(set(outline)) > 2 and outline != corners(line.box):
        for x, y in outline:
            line.polygon.add(x=x, y=y)
    if len(baseline) > 1:
        for x, y in baseline:
            line.baseline.add(x=x, y=y)
