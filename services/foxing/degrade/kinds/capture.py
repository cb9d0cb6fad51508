"""What scanning and storing do: skew, low resolution, JPEG and uneven light."""

import math

import cv2
import numpy as np

from foxing.degrade.sheet import Optionless, Sheet
from foxing.errors import BadItem

_LONGEST_JPEG_SIDE = 65500
_LIGHT_GRID = 64


class Skew(Optionless):
    """The strength is the angle in degrees, to either side. The page grows to keep its corners."""

    strongest = 45.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        size = np.array(sheet.pixels.shape[::-1])
        turn = cv2.getRotationMatrix2D(tuple((size - 1) / 2), chance.choice((-1, 1)) * strength, 1)
        width, height = grown = np.ceil(np.abs(turn[:, :2]) @ size).astype(int)
        turn[:, 2] += (grown - size) / 2
        return sheet.showing(
            cv2.warpAffine(
                sheet.pixels,
                turn,
                (width, height),
                flags=cv2.INTER_CUBIC,
                borderValue=(sheet.paper,),
            )
        )


class LowResolution(Optionless):
    """The page shrinks. The strength is how much wider a pixel becomes, in stroke widths."""

    strongest = 5.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        scale = 1 / (1 + strength * sheet.stroke)
        height, width = (math.ceil(side * scale) for side in sheet.pixels.shape)
        small = cv2.resize(sheet.pixels, (width, height), interpolation=cv2.INTER_AREA)
        return sheet.showing(small, scale)


class Jpeg(Optionless):
    """The strength is the share of quality lost: 0.9 saves the page at quality 10."""

    strongest = 1.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        if max(sheet.pixels.shape) > _LONGEST_JPEG_SIDE:
            raise BadItem(f"JPEG holds no page with a side over {_LONGEST_JPEG_SIDE} pixels")
        quality = max(round(100 * (1 - strength)), 1)
        _, saved = cv2.imencode(".jpg", sheet.pixels, (cv2.IMWRITE_JPEG_QUALITY, quality))
        return sheet.showing(np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE)))


class UnevenLight(Optionless):
    """A lamp to one side, and the binding's shadow. The strength is the most light lost."""

    strongest = 1.0

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        steps = np.linspace(0, 1, _LIGHT_GRID)
        x, y = np.meshgrid(steps, steps)
        lamp_x, lamp_y = chance.random(2)
        from_binding = np.abs(x - chance.integers(2))
        shade = (x - lamp_x) ** 2 + (y - lamp_y) ** 2 + np.exp(-6 * from_binding)
        light = 1 - strength * (shade - shade.min()) / np.ptp(shade)
        field = cv2.resize(np.round(255 * light).astype(np.uint8), sheet.pixels.shape[::-1])
        return sheet.showing(cv2.multiply(sheet.pixels, field, scale=1 / 255))
