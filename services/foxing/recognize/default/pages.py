"""Reads one page: finds its lines, reads them, and lays their words out in reading order."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from foxing.document.builder import DocumentBuilder
from foxing.language.spelling import Spelling
from foxing.recognize.default.candidates import Frames
from foxing.recognize.default.decoding import Reading, best_path, decode_page
from foxing.recognize.default.general import HEIGHT, GeneralReader
from foxing.recognize.default.legibility import is_text
from foxing.recognize.default.reader import READER, WORN_READER, Reader, cut_strip
from foxing.recognize.default.second import SecondReading
from foxing.recognize.default.strips import Grey, Ink
from foxing.recognize.default.words import locate_words
from foxing.recognize.layout.finder import Layout, LineFinder
from foxing.recognize.layout.lines import TextLine
from foxing.runtime.inference import Device, Precision
from foxing.v1.document_pb2 import Document, Point

#: How much of a line's surroundings the general reader sees, in sizes of the line.
_IDEOGRAPH_VIEW = 2.2
#: Real print, however worn, is read with more confidence than this over a whole page.
_DOUBTFUL_PAGE = 0.9
#: Below this the reader of worn print tries the page, and wins it if surer by the margin.
_WORN_PAGE, _WORN_MARGIN = 0.96, 0.025
#: A shorter line may read alike both ways.
_MIRROR_LENGTH, _MIRROR_MARGIN, _MIRROR_LEGIBLE = 8, 0.06, 0.8


class PageReader:
    def __init__(self, model: Path, device: Device, precision: Precision) -> None:
        self._reader = Reader(model, device, precision)
        self._worn = functools.cache(lambda: Reader(WORN_READER, device, precision))
        # A user's own model knows their type, and perhaps letters that the shipped ones lack.
        self._tries_worn = model == READER
        self._finder = LineFinder(device)
        self._general = GeneralReader(device)
        self._second = SecondReading(self._general, self._reader.alphabet)
        self._spelling = Spelling()

    def read_latin_script(self, pixels: Grey, second_reading: bool) -> Document:
        layout = self._finder.find(pixels, self._reader.legibility)
        lines = layout.lines
        strips = [cut_strip(line) for line in lines]
        alphabet = self._reader.alphabet
        frames, first = self._first_reading(strips)
        mirrored = self._mirrored(strips, first)
        readings = self._second.rescue(lines, first) if _is_doubtful(first) else {}
        readings |= {index: Reading([], [], []) for index in mirrored}
        rest = [index for index in range(len(lines)) if index not in readings]
        again = functools.partial(self._second.word, [lines[index] for index in rest])
        decoded = decode_page(
            [frames[index] for index in rest],
            alphabet,
            self._spelling,
            again if second_reading else None,
        )
        readings |= zip(rest, decoded, strict=True)
        document = _document(pixels, layout, strips, [readings[at] for at in range(len(lines))])
        if mirrored:
            document.warnings.append(
                f"{len(mirrored)} of {len(lines)} lines are in mirror writing and are left out: "
                "they show through from the other side, or the image is flipped"
            )
        return document

    def _mirrored(self, strips: list[Ink], first: list[Reading]) -> list[int]:
        """The lines of a doubtful page that read clearly better from behind."""
        if _confidence(first) >= _WORN_PAGE:
            return []
        doubtful = [
            index
            for index, reading in enumerate(first)
            if len(reading.text) >= _MIRROR_LENGTH and reading.confidence < 1 - _MIRROR_MARGIN
        ]
        _, turned = self._first_reading([strips[index][:, ::-1] for index in doubtful])
        return [
            index
            for index, reading in zip(doubtful, turned, strict=True)
            if reading.confidence > max(first[index].confidence + _MIRROR_MARGIN, _MIRROR_LEGIBLE)
        ]

    def _first_reading(self, strips: list[Ink]) -> tuple[list[Frames], list[Reading]]:
        def read(reader: Reader) -> tuple[list[Frames], list[Reading]]:
            frames = list(reader.chances(strips))
            return frames, [best_path(each, reader.alphabet) for each in frames]

        usual = read(self._reader)
        if not self._tries_worn or _confidence(usual[1]) >= _WORN_PAGE:
            return usual
        worn = read(self._worn())
        return worn if _confidence(worn[1]) > _confidence(usual[1]) + _WORN_MARGIN else usual

    def read_ideographs(self, pixels: Grey) -> Document:
        def read(line: TextLine) -> Reading:
            frames = self._general.chances(line.cut(HEIGHT, _IDEOGRAPH_VIEW), squeeze=1)
            return best_path(frames, self._general.alphabet)

        def legibility(lines: Sequence[TextLine]) -> float:
            return float(np.mean([read(line).confidence for line in lines]))

        layout = self._finder.find(pixels, legibility)
        strips = [cut_strip(line) for line in layout.lines]
        return _document(pixels, layout, strips, [read(line) for line in layout.lines])


def _document(pixels: Grey, layout: Layout, strips: list[Ink], readings: list[Reading]) -> Document:
    builder = DocumentBuilder()
    builder.add_page(pixels.shape[1], pixels.shape[0])
    results = zip(strips, readings, strict=True)
    for region in layout.regions:
        builder.add_region(role=region.role)
        for line, (strip, reading) in zip(region.lines, results, strict=False):
            if not is_text(reading):
                continue
            words, extent = locate_words(reading, strip, line)
            if (added := builder.add_line(words)) is not None:
                added.confidence = reading.confidence
                added.polygon.extend(Point(x=x, y=y) for x, y in line.quadrilateral(*extent))
                added.baseline.extend(Point(x=x, y=y) for x, y in line.baseline(*extent))
    for warning in _warnings(layout, readings):
        builder.warn(warning)
    return builder.build()


def _is_doubtful(readings: list[Reading]) -> bool:
    return _confidence(readings) < _DOUBTFUL_PAGE


def _confidence(readings: list[Reading]) -> float:
    """Of a whole page. Each line counts by its length, and one read as nothing counts a little."""
    lengths = [len(reading.characters) + 1 for reading in readings]
    confidences = [reading.confidence for reading in readings]
    return float(np.average(confidences, weights=lengths)) if readings else 1


def _warnings(layout: Layout, readings: list[Reading]) -> list[str]:
    warnings = []
    if layout.turns:
        warnings.append(f"the page was read turned by {90 * layout.turns} degrees anticlockwise")
    if lost := sum(len(reading.text) > 5 and not is_text(reading) for reading in readings):
        warnings.append(f"{lost} of {len(readings)} lines were illegible and are left out")
    if sum(len(reading.characters) for reading in readings) > 30 and _is_doubtful(readings):
        warnings.append(
            "the page is doubtful: it may be worn, handwritten or in a script that needs --lang"
        )
    return warnings
