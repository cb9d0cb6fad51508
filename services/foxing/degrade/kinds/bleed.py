"""Bleed-through."""

import cv2
import numpy as np

from foxing.degrade.sheet import Optionless, Sheet

# In stroke widths.
_SOFTNESS = 0.4
_FURTHEST_SHIFT = 10


class BleedThrough(Optionless):
    """The verso shows, mirrored. The strength is its darkness, as a share of the ink's.

    A page is damaged alone, so its own print stands in for the verso.
    """

    strongest = 1.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        height, width = sheet.pixels.shape
        across, down = np.round(chance.uniform(-1, 1, 2) * _FURTHEST_SHIFT * sheet.stroke)
        mirror = np.array([[-1, 0, width - 1 + across], [0, 1, down]])
        verso = cv2.warpAffine(
            sheet.pixels,
            mirror,
            (width, height),
            flags=cv2.INTER_NEAREST,
            borderMode=cv2.BORDER_REPLICATE,
        )
        verso = cv2.GaussianBlur(verso, (0, 0), _SOFTNESS * sheet.stroke)
        darkest = cv2.subtract(sheet.pixels, np.array([strength * (sheet.paper - sheet.ink)]))
        return sheet.showing(cv2.min(sheet.pixels, cv2.max(darkest, verso)))
