"""Phantom characters."""

import cv2
import numpy as np

from foxing.degrade.kinds.patches import Indices, batches, places
from foxing.degrade.sheet import Grey, Optionless, Sheet

# In stroke widths. What is lower is a dot, and what is taller a rule or a picture.
_GLYPH_HEIGHTS = (3, 25)
_WIDEST_SLIVER = 0.5


class PhantomCharacters(Optionless):
    """A worn sort prints its edge: a sliver of another letter's ink stands beside a letter.

    The strength is the share of letters that get one, where there is room.
    """

    strongest = 1.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        inked = sheet.inked()
        boxes = cv2.connectedComponentsWithStats(inked)[2][1:, :4].astype(np.intp)
        low, high = (height * sheet.stroke for height in _GLYPH_HEIGHTS)
        glyphs = boxes[(low <= boxes[:, 3]) & (boxes[:, 3] <= high)]
        haunted = glyphs[chance.random(len(glyphs)) < strength]
        if not len(haunted):
            return sheet
        donors = chance.choice(glyphs, len(haunted))
        sides = chance.choice((-1, 1), len(haunted))
        pixels = sheet.pixels.copy()
        widest = round(_WIDEST_SLIVER * sheet.stroke) or 1
        for batch in batches(len(haunted), 3 * widest * haunted[:, 3].max()):
            _haunt(pixels, sheet.pixels, inked, haunted[batch], donors[batch], sides[batch], widest)
        return sheet.showing(pixels)


def _haunt(
    pixels: Grey,
    clean: Grey,
    inked: Grey,
    glyphs: Indices,
    donors: Indices,
    sides: Indices,
    widest: int,
) -> None:
    """The arrays' axes are the glyph, the row, and the step away from the glyph."""
    side = sides[:, None, None]
    left, top, width, height = glyphs.T[:, :, None, None]
    row, step = np.arange(height.max())[:, None], np.arange(3 * widest)
    beside = np.where(side > 0, left + width, left - 1) + side * step
    blocked = (inked.take(places(inked, top + row, beside)) & (row < height)).any(1, keepdims=True)
    gap = (blocked.cumsum(2) == 0).sum(2, keepdims=True)
    breadth = np.minimum(gap // 2, widest)
    step = step[:widest]
    columns = beside[:, :, :1] + side * ((gap - breadth + 1) // 2 + step)

    # The donor's nearer edge, stretched to the glyph's height.
    donor_left, donor_top, donor_width, donor_height = donors.T[:, :, None, None]
    edge = np.where(side > 0, donor_left, donor_left + donor_width - 1) + side * step
    sliver = clean.take(places(clean, donor_top + row * donor_height // height, edge))
    shown = (row < height) & (step < breadth)
    np.minimum.at(pixels.reshape(-1), places(pixels, top + row, columns)[shown], sliver[shown])
