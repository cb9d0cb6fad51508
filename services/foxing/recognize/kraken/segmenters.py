"""Two ways to find a page's lines for a kraken model: Foxing's, and kraken's own."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from foxing.errors import BadItem, WrongCall, needs_extra
from foxing.recognize.default.strips import Grey, Ink, find_band
from foxing.recognize.kraken.model import Traits
from foxing.recognize.kraken.reader import KrakenReader
from foxing.recognize.kraken.shaping import cut_line, shape_line
from foxing.recognize.kraken.words import Locate
from foxing.recognize.layout.finder import LineFinder
from foxing.recognize.layout.lines import TextLine
from foxing.runtime.inference import Device, choose_device
from foxing.v1.document_pb2 import Box

Points = Sequence[tuple[int, int]]
#: kraken fails on, or takes minutes over, a strip much narrower than any page.
_NARROWEST_PAGE = 1 / 20


class FoundLine(NamedTuple):
    ink: Ink
    polygon: Points
    baseline: Points
    locate: Locate


class FoundRegion(NamedTuple):
    role: str
    lines: list[FoundLine]


class FoxingSegmenter:
    def __init__(self, reader: KrakenReader, device: Device) -> None:
        self._reader = reader
        self._finder = LineFinder(device)

    def __call__(self, pixels: Grey) -> list[FoundRegion]:
        regions = self._finder.find(pixels, self._legibility).regions
        return [FoundRegion(each.role, [*map(self._found, each.lines)]) for each in regions]

    def _found(self, line: TextLine) -> FoundLine:
        ink = cut_line(line, self._reader.traits)
        return FoundLine(ink, line.quadrilateral(), line.baseline(), line.box)

    def _legibility(self, lines: Sequence[TextLine]) -> float:
        readings = self._reader.read([cut_line(line, self._reader.traits) for line in lines])
        return float(np.mean([reading.confidence for reading in readings]))


class KrakenSegmenter:
    """Follows curved lines and handwriting, at many times the cost."""

    def __init__(self, traits: Traits, model: str | None, direction: str, device: Device) -> None:
        with needs_extra("kraken", "kraken's segmenter"):
            from kraken.configs import SegmentationInferenceConfig
            from kraken.tasks import SegmentationTaskModel
            from torch import set_num_threads
        set_num_threads(1)
        try:
            self._model = SegmentationTaskModel.load_model(model)
        except ValueError as error:
            raise WrongCall(f"{model} is not a kraken segmentation model.") from error
        self._traits = traits
        self._config = SegmentationInferenceConfig(
            accelerator=choose_device(device), device=1, text_direction=f"horizontal-{direction}"
        )

    def __call__(self, pixels: Grey) -> list[FoundRegion]:
        if pixels.min() == pixels.max():
            return []
        if min(pixels.shape) < _NARROWEST_PAGE * max(pixels.shape):
            raise BadItem("the image is too narrow for kraken's segmenter")
        page = Image.fromarray(pixels)
        found = self._model.predict(page, self._config)
        # kraken leaves black outside a polygon. A model of box lines wants paper there.
        source = ImageOps.invert(page) if self._traits.boxed else page
        regions = []
        for _, lines in itertools.groupby(found.lines, lambda line: line.regions):
            cuts = (self._cut(source, replace(found, lines=[line])) for line in lines)
            regions.append(FoundRegion("", [cut for cut in cuts if cut]))
        return regions

    def _cut(self, page: Image.Image, alone: Any) -> FoundLine | None:
        from kraken.lib.segmentation import extract_polygons

        try:
            image, line = next(extract_polygons(page, alone, self._traits.legacy_polygons))
        except ValueError:  # a line of no length, or without a polygon
            return None
        if min(image.size) < 2:
            return None
        height = self._traits.height
        size = (max(image.width * height // image.height, 1), height)
        grey = np.asarray(image.resize(size, Image.Resampling.LANCZOS))
        if self._traits.boxed:
            grey = np.minimum(255 - grey, np.uint8(np.percentile(255 - grey[height // 2], 80)))
            ink = shape_line(grey, find_band(grey), self._traits)
        else:
            ink = (255 - grey) / np.float32(255)
        polygon = [(int(x), int(y)) for x, y in line.boundary]
        baseline = [(int(x), int(y)) for x, y in line.baseline]
        return FoundLine(ink, polygon, baseline, partial(_box_along, line, image.height, page.size))


def _box_along(line: Any, height: int, size: tuple[int, int], start: float, end: float) -> Box:
    """Around a stretch of a kraken line, which may bend."""
    from shapely import LineString, Polygon
    from shapely.ops import substring

    stretch = substring(LineString(line.baseline), start, end, normalized=True)
    around = stretch.buffer(height, cap_style="flat")
    shape = around.intersection(Polygon(line.boundary).buffer(0))
    left, top, right, bottom = (stretch.buffer(1) if shape.is_empty else shape).bounds
    return Box(
        left=max(int(left), 0),
        top=max(int(top), 0),
        right=min(int(right) + 1, size[0]),
        bottom=min(int(bottom) + 1, size[1]),
    )
