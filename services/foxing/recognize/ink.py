"""Tells a blank page from one whose marks an engine failed to read."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

_WORKING_SIDE = 1200
# The scanner's bed and the page's edges lie here.
_MARGIN = 0.06
# Show-through and foxing are fainter than this, in grey levels.
_INK_CONTRAST = 50
# About one word on a book page; dust is less.
_LEAST_INK = 0.0003


def has_ink(pixels: NDArray[np.uint8]) -> bool:
    height, width = pixels.shape
    top, left = int(height * _MARGIN), int(width * _MARGIN)
    inner = pixels[top : height - top, left : width - left]
    shrink = math.ceil(max(inner.shape) / _WORKING_SIDE)
    size = (max(inner.shape[1] // shrink, 1), max(inner.shape[0] // shrink, 1))
    small = cv2.resize(inner, size, interpolation=cv2.INTER_AREA)
    paper = cv2.medianBlur(small, 31)
    return bool(np.mean(cv2.absdiff(small, paper) > _INK_CONTRAST) > _LEAST_INK)
