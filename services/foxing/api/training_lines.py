"""Reads a user's transcribed lines: scans beside ALTO or PAGE, or line images beside their text."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foxing.document.formats import read_document
from foxing.document.images import decode_page
from foxing.errors import BadItem, WrongCall
from foxing.ingest.arrival import is_image, is_litter, references_by_stem
from foxing.recognize.layout.lines import Scan, TextLine
from foxing.recognize.layout.maps import Grey
from foxing.recognize.training.samples import hold_back
from foxing.v1.document_pb2 import Line

_LINE_NUMBER = re.compile(r"[\W_]*[a-z]?\d+$")


class TranscribedLine(NamedTuple):
    image: Grey
    text: str
    #: Its book or page.
    source: str


class TrainingLines(NamedTuple):
    training: list[TranscribedLine]
    held_back: list[TranscribedLine]
    #: "folders", "pages" or "lines": what was held back whole.
    unit: str


def read_training_lines(
    folders: Sequence[Path], share: float = 0.1, warn: Callable[[str], None] = print
) -> TrainingLines:
    """Holds back `share` of the folders if there are several, else of the pages.

    A file that cannot be used is named to `warn`, and the rest are read.
    """
    found = []
    for image, transcription in _pairs(folders):
        try:
            found += [(image, *line) for line in _lines(image, transcription)]
        except (BadItem, OSError) as error:
            warn(f"{image} is left out: {error}")
    units: dict[str, Callable[[Path], str]] = {
        "folders": lambda image: str(image.parent),
        "pages": lambda image: _LINE_NUMBER.sub("", image.stem) if pairs else image.stem,
        "lines": lambda image: image.stem,
    }
    pairs = len({image for image, _, _ in found}) == len(found)
    for unit, source_of in units.items():
        lines = [TranscribedLine(pixels, text, source_of(image)) for image, pixels, text in found]
        if len({line.source for line in lines}) > 1:
            return TrainingLines(*hold_back(lines, share), unit)
    raise WrongCall(
        f"Training needs two pages or more, so that one can be held back; {len(found)} lines were "
        "found. Put each scan beside its ALTO or PAGE file, or each line image beside NAME.gt.txt."
    )


def _pairs(folders: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    for root in folders:
        if not root.is_dir():
            raise WrongCall(f"{root} is not a folder.")
    below = {path for root in folders for path in (root, *root.rglob("*")) if path.is_dir()}
    for folder in sorted(below):
        names = sorted(path.name for path in folder.iterdir() if not is_litter(path.name))
        references = references_by_stem(names)
        for image in (folder / name for name in names if is_image(name)):
            # Line sets often mark their images as NAME.bin.png or NAME.nrm.png.
            if name := references.get(image.stem) or references.get(Path(image.stem).stem):
                yield image, folder / name


def _lines(image: Path, transcription: Path) -> list[tuple[Grey, str]]:
    with transcription.open("rb") as file:
        document = read_document(file, transcription.name)
    with image.open("rb") as file:
        pixels = decode_page(file).pixels
    placed = [line for region in document.regions for line in region.lines if line.HasField("box")]
    if not placed:
        text = document.text.strip()
        if not text or "\n" in text:
            raise BadItem(
                f"{transcription.name} has neither one line of text nor boxes for its lines"
            )
        return [(pixels, text)]
    stated = document.pages[0].width if document.pages else 0
    scan, scale = Scan(pixels), pixels.shape[1] / stated if stated else 1
    return [
        (_as_text_line(line, scan, scale).cut(64, sizes=2.8), document.text[line.start : line.end])
        for line in placed
        if line.box.right > line.box.left and line.box.bottom > line.box.top
    ]


def _as_text_line(line: Line, scan: Scan, scale: float) -> TextLine:
    box = line.box
    points = np.array(sorted({point.x: point.y for point in line.baseline}.items()), float)
    if len(points) < 2:
        xs, ys = np.array([box.left, box.right], float), np.full(2, (box.top + box.bottom) / 2)
        return TextLine(scan, xs * scale, ys * scale, (box.bottom - box.top) / 2.4 * scale)
    xs, ys = points.T
    height = box.bottom - box.top
    size = max(height - float(np.ptp(ys)), height / 3) / 2.4
    along = TextLine(scan, xs * scale, (ys - size / 2) * scale, size * scale)
    return along.between(box.left * scale, box.right * scale)
