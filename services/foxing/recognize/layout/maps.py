"""What the line detector takes and gives. Training shares these definitions."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Plane = NDArray[np.float32]

#: The heights of small letters, in pixels, at which the network traces lines.
TRACED_SIZES = (2.6, 14.0)
#: The network gives the logarithm of a height over this one, at which it is at its best.
USUAL_SIZE = 4.6
#: An image's sides are multiples of this.
GRID = 16
# How far the darkest ink stands out from the pixels around it, at the least, on a page in focus.
_SHARP = 0.2
# An empty page's darkest marks are the other side's, and take less of the paper's light than this.
_SHOW_THROUGH = 0.25


class Maps(NamedTuple):
    """A cell of `cores` covers 2 x 2 pixels, and a cell of the others 4 x 4."""

    #: The chance of lying on the middle of a line that runs across the image.
    cores: Plane
    #: The chances of lying in text that runs across, and in text that runs down.
    across: Plane
    down: Plane
    #: The chance of lying on a printed rule that runs across.
    rules: Plane
    #: The height of the small letters, in pixels.
    sizes: Plane


def to_maps(outputs: Plane) -> Maps:
    """From the network's eight planes, of which the first four interleave to make `cores`."""
    chances = 1 / (1 + np.exp(-np.clip(outputs[:7], -30, 30)))
    _, height, width = outputs.shape
    cores = chances[:4].reshape(2, 2, height, width).transpose(2, 0, 3, 1).reshape(2 * height, -1)
    sizes = USUAL_SIZE * np.exp(np.clip(outputs[7], -2, 2))
    return Maps(cores, chances[4], chances[5], chances[6], sizes)


def flatten(page: Grey) -> Plane:
    """Ink as about 1 on paper as 0, whatever the light, the stains and the scanner's black bed."""
    height, width = page.shape
    small = cv2.resize(page, (-(-width // 4), -(-height // 4)), interpolation=cv2.INTER_AREA)
    small = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    paper = cv2.resize(small.astype(np.float32), (width, height), interpolation=cv2.INTER_LINEAR)
    ink = (paper - page) / np.maximum(paper, 90)
    contrast = max(float(np.percentile(ink[::3, ::3], 99.3)), 0.1)
    flat: Plane = np.clip(ink * np.float32(1 / contrast), -0.3, 1.5)
    return _in_focus(flat) if contrast > _SHOW_THROUGH else flat


def _in_focus(ink: Plane) -> Plane:
    """Sharpens a page whose darkest ink is soft, which the detector would take for show-through."""
    detail = ink - cv2.GaussianBlur(ink, (0, 0), 1)
    softness = 1 - float(np.percentile(detail[::3, ::3], 99.3)) / _SHARP
    if softness <= 0:
        return ink
    sharp = ink + np.float32(min(12 * softness, 5)) * detail
    contrast = max(float(np.percentile(sharp[::3, ::3], 99.3)), 1)
    sharp = np.clip(sharp * np.float32(1 / contrast), -0.05, 1.5)
    return np.asarray(sharp, np.float32)
