"""Removes speckle before reading. Uneven light and low contrast are evened out as lines are cut."""

import cv2
import numpy as np

from foxing.recognize.default.strips import Grey

#: The share of pixels that are lone specks, above which a page is cleaned.
_SPECKLED = 0.004
_SPECK_CONTRAST = 60
_AROUND = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def despeckled(pixels: Grey) -> Grey:
    """A median filter also wears thin strokes away, so a page without speckle is left as it is."""
    height, width = pixels.shape
    rows = (np.linspace(0.1, 0.9, 12)[:, None] * height).astype(int) + np.arange(8)
    sample = pixels[np.minimum(rows.ravel(), height - 1), width // 10 : width - width // 10]
    darker = cv2.subtract(cv2.erode(sample, _AROUND), sample)
    if np.mean(darker > _SPECK_CONTRAST) < _SPECKLED:
        return pixels
    return np.asarray(cv2.medianBlur(pixels, 3), np.uint8)
