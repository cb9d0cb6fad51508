"""The `kraken` engine: find the lines, read them with a kraken model, and lay their words out."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

import foxing
from foxing.document.builder import DocumentBuilder
from foxing.errors import WrongCall
from foxing.recognize.engine import PageImage
from foxing.runtime import plugins
from foxing.runtime.inference import Device, Precision
from foxing.v1.document_pb2 import Document, Point

if TYPE_CHECKING:
    from foxing.recognize.layout.maps import Grey

#: A line this short, and read with less confidence than this, is a speck or an ornament.
_SPECK_CHARACTERS, _SPECK_CONFIDENCE = 5, 0.8


class KrakenEngine:
    """Any kraken recognition model, .mlmodel or .safetensors."""

    class Options(plugins.Options, frozen=True):
        model: str
        device: Device = "auto"
        #: kraken warns that 16 bits make its recurrent networks unstable.
        precision: Precision = "float32"
        segmenter: Literal["foxing", "kraken"] = "foxing"
        #: For kraken's segmenter: a model in place of its own, and the order of columns.
        segmentation_model: str | None = None
        direction: Literal["lr", "rl"] = "lr"

    extras: ClassVar = {"kraken": "kraken"}

    def __init__(self, options: Options) -> None:
        from foxing.recognize.kraken.reader import open_reader
        from foxing.recognize.kraken.segmenters import FoxingSegmenter, KrakenSegmenter

        own_lines = options.segmenter == "foxing"
        if own_lines and (options.segmentation_model or options.direction != "lr"):
            raise WrongCall("The options segmentation_model and direction need segmenter=kraken.")
        self.version = foxing.__version__
        device = options.device
        self._reader, self.model = open_reader(Path(options.model), device, options.precision)
        self._segment = (
            FoxingSegmenter(self._reader, device)
            if own_lines
            else KrakenSegmenter(
                self._reader.traits, options.segmentation_model, options.direction, device
            )
        )

    def read(self, page: PageImage) -> Document:
        from foxing.recognize.ink import read_either_way

        return read_either_way(self._read, page.pixels)

    def _read(self, pixels: "Grey") -> Document:
        from foxing.recognize.kraken.words import words_of

        regions = self._segment(pixels)
        readings = iter(self._reader.read([line.ink for each in regions for line in each.lines]))
        builder = DocumentBuilder()
        builder.add_page(pixels.shape[1], pixels.shape[0])
        for region in regions:
            builder.add_region(role=region.role)
            for line, reading in zip(region.lines, readings, strict=False):
                short = len(reading.text.strip()) <= _SPECK_CHARACTERS
                if short and reading.confidence < _SPECK_CONFIDENCE:
                    continue
                added = builder.add_line(words_of(reading, line.ink, line.locate))
                if added is not None:
                    added.confidence = reading.confidence
                    added.polygon.extend(Point(x=x, y=y) for x, y in line.polygon)
                    added.baseline.extend(Point(x=x, y=y) for x, y in line.baseline)
        return builder.build()
