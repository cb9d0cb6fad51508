"""The default engine: find the lines, read them, and lay their words out in reading order."""

import hashlib
from pathlib import Path

import foxing
from foxing.document.builder import DocumentBuilder
from foxing.recognize.default.languages import LATIN_SCRIPT
from foxing.recognize.engine import PageImage
from foxing.runtime import plugins
from foxing.runtime.inference import Device, Precision
from foxing.v1.document_pb2 import Document, Point


class DefaultEngine:
    class Options(plugins.Options):
        #: A file from `foxing train recognizer`, to read with instead of the shipped reader.
        model: str | None = None
        device: Device = "auto"
        precision: Precision = "auto"

    @staticmethod
    def reads(language: str) -> bool:
        return not language or language.lower().replace("_", "-").split("-")[0] in LATIN_SCRIPT

    def __init__(self, options: Options) -> None:
        from foxing.recognize.default.reader import READER, Reader
        from foxing.recognize.layout.finder import LineFinder

        path = Path(options.model) if options.model else READER
        self._reader = Reader(path, options.device, options.precision)
        self._finder = LineFinder(options.device)
        self.version = foxing.__version__
        self.model = f"{path.stem}@{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"

    def read(self, page: PageImage) -> Document:
        from foxing.recognize.default.reader import best_path, cut_strip
        from foxing.recognize.default.words import locate_words

        layout = self._finder.find(page.pixels, self._reader.legibility)
        builder = DocumentBuilder()
        builder.add_page(page.pixels.shape[1], page.pixels.shape[0])
        cuts = [cut_strip(line) for line in layout.lines]
        results = zip(cuts, self._reader.chances(cuts), strict=True)
        for region in layout.regions:
            builder.add_region(role=region.role)
            for line, (strip, frames) in zip(region.lines, results, strict=False):
                reading = best_path(frames, self._reader.alphabet)
                if not reading.text.strip() or reading.confidence < 0.6:
                    continue
                words, extent = locate_words(reading, strip, line)
                if (added := builder.add_line(words)) is not None:
                    added.confidence = reading.confidence
                    added.polygon.extend(Point(x=x, y=y) for x, y in line.quadrilateral(*extent))
                    added.baseline.extend(Point(x=x, y=y) for x, y in line.baseline(*extent))
        return builder.build()
