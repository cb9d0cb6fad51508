"""Character degradation."""

import math
from typing import Annotated, NamedTuple

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from foxing.degrade.kinds.patches import batches, places
from foxing.degrade.sheet import Grey, Sheet
from foxing.runtime import plugins

Floats = NDArray[np.float32]

# A letter's outline, in stroke widths. Counting by outline is true of joined letters too.
_OUTLINE_OF_A_GLYPH = 19
# In radii: the rim fades between these.
_CORE, _RIM = 0.7, 1.25
_PAPER_GRID = 8


class _Spots(NamedTuple):
    y: Floats
    x: Floats
    #: The direction of the long axis.
    angle: Floats
    long_radius: Floats
    short_radius: Floats
    grey: Floats


class CharacterDegradation:
    """Grey spots, light on ink and dark on paper. The strength is their number for each letter."""

    class Options(plugins.Options, frozen=True):
        #: A spot's usual length, in stroke widths.
        size: Annotated[float, msgspec.Meta(gt=0, le=8)] = 2.0

    strongest = 10.0

    def __init__(self, options: Options) -> None:
        self._size = options.size

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        inked = sheet.inked()
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        outline = np.flatnonzero(cv2.dilate(inked, cross) > inked)
        count = round(strength * len(outline) / (_OUTLINE_OF_A_GLYPH * sheet.stroke))
        if not count:
            return sheet
        spots = self._plan(sheet, chance.choice(outline, count), strength, chance)
        pixels = sheet.pixels.copy()
        reach = math.ceil(_RIM * spots.long_radius.max())
        for batch in batches(count, (2 * reach + 1) ** 2):
            _paint(pixels, _Spots(*(each[batch] for each in spots)), reach, chance)
        return sheet.showing(pixels)

    def _plan(
        self, sheet: Sheet, edges: NDArray[np.intp], strength: float, chance: np.random.Generator
    ) -> _Spots:
        count, pixels = len(edges), sheet.pixels
        y, x = np.divmod(edges, pixels.shape[1])

        def grey_at(down: int, across: int) -> Floats:
            return pixels.take(places(pixels, y + down, x + across)).astype(np.float32)

        outward = np.arctan2(grey_at(1, 0) - grey_at(-1, 0), grey_at(0, 1) - grey_at(0, -1))
        lot = chance.random(count)
        # Heavier damage cuts more of the strokes that it touches.
        cuts = lot < 0.1 + 0.3 * strength / (1 + strength)
        alone = lot > 0.75
        light = cuts | (~alone & (chance.random(count) < 0.5))
        distance = np.select([cuts, alone], [-0.5, chance.uniform(1, 2.5, count)], 0)
        # The outline lies half a pixel outside the ink.
        distance = distance * sheet.stroke - 0.5
        radius = self._size * sheet.stroke / 2 * chance.uniform(0.6, 1.4, count)
        paper = _paper_around(pixels).take(
            y // _PAPER_GRID * math.ceil(pixels.shape[1] / _PAPER_GRID) + x // _PAPER_GRID
        )
        dullness = chance.uniform(0, 0.3, count) * (sheet.paper - sheet.ink)
        planned = (
            y + distance * np.sin(outward),
            x + distance * np.cos(outward),
            np.where(cuts, outward, chance.uniform(0, np.pi, count)),
            radius,
            radius * chance.uniform(0.5, 0.9, count),
            np.where(light, paper - dullness / 2, sheet.ink + dullness).clip(0, 255),
        )
        return _Spots(*(each.astype(np.float32)[:, None, None] for each in planned))


def _paper_around(pixels: Grey) -> Grey:
    """A scan's paper is not one grey. Ink covers less than half of any stretch of print."""
    coarse = np.ascontiguousarray(pixels[::_PAPER_GRID, ::_PAPER_GRID])
    return np.asarray(cv2.medianBlur(cv2.dilate(coarse, np.ones((2, 2), np.uint8)), 5), np.uint8)


def _paint(pixels: Grey, spots: _Spots, reach: int, chance: np.random.Generator) -> None:
    steps = np.arange(-reach, reach + 1, dtype=np.float32)
    rows, columns = spots.y.round() + steps[:, None], spots.x.round() + steps
    down, across = rows - spots.y, columns - spots.x
    sine, cosine = np.sin(spots.angle), np.cos(spots.angle)
    along = across * (cosine / spots.long_radius) + down * (sine / spots.long_radius)
    aside = down * (cosine / spots.short_radius) - across * (sine / spots.short_radius)
    squared = along * along + aside * aside
    spot, row, column = np.unravel_index(np.flatnonzero(squared < _RIM**2), squared.shape)
    cover = (_RIM - np.sqrt(squared[spot, row, column])) / (_RIM - _CORE)
    cover = np.minimum(cover * chance.uniform(0.6, 1.4, len(cover)), 1)
    at = places(pixels, rows[spot, row, 0].astype(int), columns[spot, 0, column].astype(int))
    before = pixels.take(at)
    pixels.put(at, (before + cover * (spots.grey.take(spot) - before)).round())
