"""PDF: a page's text layer, and the scale at which its boxes and its image agree."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pypdfium2
from pypdfium2 import raw

from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats import geometry
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Box, Document

POINTS_PER_INCH = 72
MAX_PAGES = 10_000

_USUAL_DPI = 300
# A scan with fewer characters than this inside its margins has only a stamp or a page number.
_MIN_CHARACTERS, _MARGIN = 20, 0.1
# PDFium puts one of these for a hyphen at a line's end, and leaves the line end out.
_BREAKING_HYPHENS = "\x02\ufffe"
_MAX_FORM_DEPTH = 4
# PDFium is not safe in threads, even for different files.
_LOCK = threading.RLock()


@contextlib.contextmanager
def open_pdf(file: BinaryIO | bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _LOCK:
        try:
            with contextlib.closing(pypdfium2.PdfDocument(file)) as pdf:
                if len(pdf) > MAX_PAGES:
                    raise BadItem(f"it has over {MAX_PAGES:,} pages; split it")
                yield pdf
        except pypdfium2.PdfiumError as error:
            raise BadItem(f"the PDF is damaged or needs a password: {error}") from error


def text_layers(path: Path) -> list[bool]:
    """For each page, whether it has text of its own."""
    found = []
    with path.open("rb") as file, open_pdf(file) as pdf:
        for index in range(len(pdf)):
            with contextlib.closing(pdf[index]) as page:
                found.append(_has_text_layer(page))
    return found


def _has_text_layer(page: pypdfium2.PdfPage) -> bool:
    text = page.get_textpage()
    if next(_images(page), None) is None:
        return bool(text.get_text_range().strip())
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left), _MARGIN * (top - bottom)
    body = text.get_text_bounded(left + across, bottom + down, right - across, top - down)
    return len("".join(body.split())) >= _MIN_CHARACTERS


def _images(page: pypdfium2.PdfPage) -> Iterator[pypdfium2.PdfImage]:
    yield from page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], _MAX_FORM_DEPTH)


def pixel_size(page: pypdfium2.PdfPage) -> tuple[int, int]:
    """A scanned page has its scan's own size, so that nothing is resampled. Others have 300 dpi."""
    width, height = page.get_size()
    scale = _USUAL_DPI / POINTS_PER_INCH
    scans = []
    for image in _images(page):
        left, bottom, right, top = image.get_bounds()
        if (area := (right - left) * (top - bottom)) > width * height / 2:
            across, down = image.get_px_size()
            scans.append((across * down / area) ** 0.5)
    # Text drawn over a coarse background picture still needs a fine scale.
    if scans and (max(scans) >= scale / 2 or not page.get_textpage().count_chars()):
        scale = max(scans)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def read_pdf(file: BinaryIO | bytes, only_page: int | None = None) -> Document:
    builder = DocumentBuilder()
    with open_pdf(file) as pdf:
        for index in range(len(pdf)) if only_page is None else [only_page]:
            with contextlib.closing(pdf[index]) as page:
                _add_page(builder, page)
    return builder.build()


def _add_page(builder: DocumentBuilder, page: pypdfium2.PdfPage) -> None:
    size = pixel_size(page)
    builder.add_page(*size)
    builder.add_region()
    text = page.get_textpage()
    to_pixels = pypdfium2.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap

    def box(first: int, last: int) -> Box | None:
        corners = []
        for index in (first, last):
            left, bottom, right, top = text.get_charbox(index, loose=True)
            corners += [to_pixels(left, bottom), to_pixels(right, top)]
        return geometry.box_around(corners)

    words: list[WordText] = []
    word = ""
    count = text.count_chars()
    for index in range(count + 1):
        code = raw.FPDFText_GetUnicode(text, index) if index < count else ord("\n")
        character = chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        broken = character in _BREAKING_HYPHENS
        if not character.isspace():
            word += "-" if broken else character
        if word and (broken or character.isspace()):
            last = index if broken else index - 1
            words.append(WordText(_whole_characters(word), box(last - len(word) + 1, last)))
            word = ""
        if broken or character == "\n":
            builder.add_line(words)
            words = []


def _whole_characters(text: str) -> str:
    """PDFium may give a character as two halves of UTF-16."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
