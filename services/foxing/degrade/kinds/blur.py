"""Blur."""

import math
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np

from foxing.degrade.sheet import Grey, Sheet
from foxing.runtime import plugins

# The blurred part fades into the rest over this many stroke widths.
_FADE = 20
_WIDEST_MEDIAN = 253


class Blur:
    """The strength is the blur's standard deviation, in stroke widths."""

    class Options(plugins.Options, frozen=True):
        method: Literal["gaussian", "box", "median"] = "gaussian"
        #: How much of the page is blurred, as a band across it.
        share: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0

    strongest = 5.0

    def __init__(self, options: Options) -> None:
        self._options = options

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        blurred = self._blurred(sheet.pixels, strength * sheet.stroke)
        if self._options.share == 1:
            return sheet.showing(blurred)
        height, width = sheet.pixels.shape
        # The band wraps around, so that every row is as likely to lie in it.
        offset = (np.arange(height) - chance.uniform(0, height)) % height
        inside = self._options.share * height / 2 - np.abs(offset - height / 2)
        rows = np.clip(inside / (_FADE * sheet.stroke) + 0.5, 0, 1).astype(np.float32)
        weights = np.repeat(rows[:, None], width, axis=1)
        return sheet.showing(cv2.blendLinear(blurred, sheet.pixels, weights, 1 - weights))

    def _blurred(self, pixels: Grey, sigma: float) -> Grey:
        if self._options.method == "gaussian":
            return np.asarray(cv2.GaussianBlur(pixels, (0, 0), sigma), np.uint8)
        # A window's side is odd, so the two nearest are mixed to keep the strength continuous.
        reach = (min(math.sqrt(12 * sigma**2 + 1), _WIDEST_MEDIAN) - 1) / 2
        narrow, wide = (
            cv2.medianBlur(pixels, side)
            if self._options.method == "median"
            else cv2.blur(pixels, (side, side))
            for side in (2 * int(reach) + 1, 2 * int(reach) + 3)
        )
        return np.asarray(cv2.addWeighted(narrow, 1 - reach % 1, wide, reach % 1, 0), np.uint8)
