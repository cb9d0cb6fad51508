"""Real misreadings of right text: sheets are worn, and read by Tesseract and the default engine."""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from foxing.language.training.texts import Sheet
from foxing.v1.document_pb2 import Document

Grey = NDArray[np.uint8]

_FONTS = (
    "LiberationSerif-Regular.ttf",
    "LiberationSerif-Regular.ttf",
    "LiberationSerif-Italic.ttf",
    "DejaVuSerifCondensed.ttf",
    "LiberationMono-Regular.ttf",
)
# Type that was never printed can take the most.
_HARM = {"": (1.2, 1.9), "fraktur": (0.2, 1.4), "roman-fr": (0, 0.9), "typed-fr": (0, 0.7)}
_LINE_HEIGHT = 40
_MARGIN = 30


class Reading(NamedTuple):
    language: str
    reference: str
    document: Document
    #: Empty for errors that were drawn at random.
    engine: str = ""


def worn_pages(sheets: Iterable[Sheet]) -> Iterator[tuple[Sheet, Grey]]:
    for number, sheet in enumerate(sheets):
        chance = random.Random(number)
        font = chance.choice(_FONTS)
        lines = sheet.images or [_typeset(line, font) for line in sheet.lines]
        harm = chance.uniform(*_HARM[sheet.archive])
        yield sheet, _worn(_stacked(lines), chance, harm)


@functools.cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, 30)


def _typeset(line: str, font: str) -> Image.Image:
    image = Image.new("L", (round(_font(font).getlength(line)) + 4, _LINE_HEIGHT), 255)
    ImageDraw.Draw(image).text((2, 2), line, 0, _font(font))
    return image


def _stacked(lines: Sequence[Image.Image]) -> Grey:
    strips = []
    for line in lines:
        width = round(line.width * _LINE_HEIGHT / line.height)
        grey = np.asarray(line.convert("L").resize((width, _LINE_HEIGHT)), np.float32)
        ink, paper = np.percentile(grey, (2, 60))
        strips.append(np.clip((grey - ink) / max(paper - ink, 1), 0, 1) * 255)
    width = max(strip.shape[1] for strip in strips)
    rows = [np.pad(s, ((3, 3), (0, width - s.shape[1])), constant_values=255) for s in strips]
    return np.pad(np.vstack(rows), _MARGIN, constant_values=255).astype(np.uint8)


def _worn(page: Grey, chance: random.Random, harm: float) -> Grey:
    """Ink that spreads or starves, with ragged edges and specks."""
    generator = np.random.default_rng(chance.randrange(2**32))

    def noise(grain: int) -> NDArray[np.float32]:
        shape = [side // grain + 2 for side in page.shape]
        field = generator.standard_normal(shape, np.float32)
        return np.asarray(cv2.resize(field, page.shape[::-1]), np.float32)

    blur = 0.4 + harm * chance.uniform(0.4, 1)
    ink = np.asarray(cv2.GaussianBlur(1 - page / np.float32(255), (0, 0), blur), np.float32)
    ink /= np.percentile(ink, 98.5)
    ink *= 1 + harm * (noise(2) * chance.uniform(0.05, 0.3) + noise(40) * chance.uniform(0, 0.15))
    ink += harm * noise(chance.choice((2, 3))) * chance.uniform(0, 0.13)
    threshold = 0.45 + harm * chance.uniform(-0.13, 0.2)
    ink = np.clip((ink - threshold) * chance.choice((3, 6, 20)) + 0.5, 0, 1)
    return np.asarray(255 - 255 * ink, np.uint8)
