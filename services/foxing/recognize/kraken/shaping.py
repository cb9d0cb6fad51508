"""Makes a line look as a kraken model saw its lines in training.

The proportions were chosen on the training lines of the default engine, not on whole pages.
"""

import cv2
import numpy as np

from foxing.recognize.default.strips import Band, Grey, Ink, find_band, follow_band, to_ink
from foxing.recognize.kraken.model import Traits
from foxing.recognize.layout.lines import TextLine

#: A baseline polygon is about this many small letters high, with their middle this far down.
_POLYGON_SIZES, _POLYGON_MIDDLE = 2.85, 0.55
#: A box line shows this many mean deviations of its ink on each side of its centre.
_DEVIATIONS = 4
_CUT_SIZES = 3.4
_BLACK_EDGE = 1 / 18
_PAPER, _INK = 0.05, 0.4


def cut_line(line: TextLine, traits: Traits) -> Ink:
    image = line.cut(round(traits.height * _CUT_SIZES / _POLYGON_SIZES), _CUT_SIZES)
    band = find_band(image, max_slant=0.05, spread=0.12)
    # A few letters show their band less surely than the line finder does.
    expected, leeway = len(image) / _CUT_SIZES, 1.5 if line.length > 12 * line.size else 1.2
    height = min(max(band.height, expected / leeway), expected * leeway)
    return shape_line(image, band._replace(height=height), traits)


def shape_line(image: Grey, band: Band, traits: Traits) -> Ink:
    """The result is as high as the model's input, and spans the image's whole width."""
    if traits.boxed:
        return _centred(image, band, traits)
    x_height = traits.height / _POLYGON_SIZES
    baseline = round(traits.height * _POLYGON_MIDDLE + x_height / 2)
    ink = to_ink(follow_band(image, band, x_height, range(-baseline, traits.height - baseline)))
    ink = (ink > _INK).astype(np.float32) if traits.binarized else ink.clip(_PAPER, 1)
    # kraken leaves black outside a polygon. Without it, a model takes a wide space for the line's
    # end, and drops the words that follow.
    edge = max(round(traits.height * _BLACK_EDGE), 1)
    ink[:edge] = ink[-edge:] = 1
    return ink


def _centred(image: Grey, band: Band, traits: Traits) -> Ink:
    x_height = traits.height // 2
    ink = to_ink(follow_band(image, band, x_height, range(-2 * x_height, x_height))).clip(0, 1)
    if traits.binarized:
        ink = _own_letters(ink, x_height)
    rows, weights = np.arange(len(ink)) + 0.5, ink.sum(axis=1) + 1e-6
    if not traits.binarized:
        # kraken takes grey paper for ink too, so there the height of the box alone sets the scale.
        weights = np.abs(rows - 1.5 * x_height) < _POLYGON_SIZES / 2 * x_height
    centre = np.average(rows, weights=weights)
    deviation = max(np.average(np.abs(rows - centre), weights=weights), x_height / 5)
    scale = traits.height / (2 + 2 * _DEVIATIONS * deviation)
    shift = traits.height / 2 - (centre - 0.15 * deviation) * scale + (scale - 1) / 2
    size = (max(round(ink.shape[1] * scale), 1), traits.height)
    return np.asarray(cv2.warpAffine(ink, np.array([[scale, 0, 0], [0, scale, shift]]), size))


def _own_letters(ink: Ink, x_height: int) -> Ink:
    """In black and white, without what reaches in from the lines above and below."""
    _, labels, shapes, _ = cv2.connectedComponentsWithStats((ink > _INK).astype(np.uint8))
    tops = shapes[:, cv2.CC_STAT_TOP] / x_height
    bottoms = tops + shapes[:, cv2.CC_STAT_HEIGHT] / x_height
    # In these units the small letters lie between 1 and 2.
    own = (bottoms > np.where(tops == 0, 0.8, 0.45)) & (tops < 2.25)
    own[0] = False
    return np.asarray(own.astype(np.float32)[np.asarray(labels, np.int32)])
