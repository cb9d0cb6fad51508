"""What marks a page has: none, dark ones, or the light ones of a negative."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from foxing.recognize.layout.maps import Grey
from foxing.v1.document_pb2 import Document

_WORKING_SIDE, _GLANCE_SIDE = 1200, 300
# The scanner's bed and the page's edges lie here.
_MARGIN = 0.06
# Show-through and foxing are fainter than this, in grey levels.
_INK_CONTRAST = 50
_FAINT_CONTRAST = 12
# About one word on a book page; dust is less.
_LEAST_INK = 0.0003


def has_ink(pixels: Grey) -> bool:
    return bool(
        np.mean(np.abs(_marks(pixels, _WORKING_SIDE, cv2.INTER_AREA)) > _INK_CONTRAST) > _LEAST_INK
    )


def read_either_way(read: Callable[[Grey], Document], pixels: Grey) -> Document:
    """A page of mostly light marks, as on microfilm, is also read as a negative."""
    document = read(pixels)
    # Single pixels keep their contrast, and cost nothing to pick.
    marks = _marks(pixels, _GLANCE_SIDE, cv2.INTER_NEAREST)
    light, dark = (float(np.mean(sign * marks > _FAINT_CONTRAST)) for sign in (1, -1))
    if light < max(dark, _LEAST_INK):
        return document
    negative = read(255 - pixels)
    negative.warnings.append("the page was read as a negative")
    return max(document, negative, key=_sure_characters)


def _sure_characters(document: Document) -> float:
    lines = (line for region in document.regions for line in region.lines)
    return sum((line.end - line.start) * line.confidence**4 for line in lines)


def _marks(pixels: Grey, side: int, how: int) -> NDArray[np.int16]:
    """How much lighter than the paper around it each pixel of a smaller image is."""
    height, width = pixels.shape
    top, left = int(height * _MARGIN), int(width * _MARGIN)
    inner = pixels[top : height - top, left : width - left]
    shrink = math.ceil(max(inner.shape) / side)
    size = (max(inner.shape[1] // shrink, 1), max(inner.shape[0] // shrink, 1))
    small = cv2.resize(inner, size, interpolation=how)
    return np.subtract(small, cv2.medianBlur(small, 31), dtype=np.int16)
