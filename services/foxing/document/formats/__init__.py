"""One module for each file format. `read_document` picks the reader by a file's content."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO

from foxing.document.formats.plain import blaming, read_limited, read_plain
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document

MARKUP_SUFFIXES = frozenset({".xml", ".alto", ".page", ".hocr", ".html", ".htm", ".xhtml", ".tei"})
TEXT_SUFFIXES = MARKUP_SUFFIXES | {".txt"}
NO_TEXT = "the file has a layout but no text"

# The module that reads each root element. They load on demand, so plain text needs no XML parser.
_READERS = {
    "alto": "alto",
    "PcGts": "page",
    "html": "hocr",
    "document": "abbyy",
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
}
_TEXT_HOLDERS = ("{*}TextLine", "{*}TextRegion", "{*}TextBlock")
_MARKUP_START = re.compile(rb"[\s\xbb-\xff]{0,99}<(\?xml|!(?i:doctype)|html|alto|PcGts|TEI)\b")


class UnknownFormat(BadItem):
    """Well-formed markup that holds no text in a format that Foxing knows."""


def is_markup(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() in MARKUP_SUFFIXES


def read_document(file: BinaryIO, file_name: str, *, dpi: float | None = None) -> Document:
    """`dpi` is the scan's resolution, for files that measure in millimetres or inches."""
    with blaming(file_name):
        data = read_limited(file)
        if data.startswith(b"%PDF-"):
            from foxing.document.formats.pdf import read_pdf

            return read_pdf(data)
        # Without its zero bytes, UTF-16 markup starts like any other.
        if is_markup(file_name) or _MARKUP_START.match(data[:256].replace(b"\0", b"")):
            return _read_markup(data, dpi)
        return read_plain(data)


def has_no_text(document: Document) -> bool:
    """Whether it was laid out but never transcribed. A blank page is a reference; this is not."""
    return NO_TEXT in document.warnings


def _read_markup(data: bytes, dpi: float | None) -> Document:
    from foxing.document.formats.markup import local_name, parse

    root = parse(data)
    name = local_name(root)
    if name not in _READERS:
        raise UnknownFormat(f"its root element is <{name}>, not ALTO, PAGE, hOCR, ABBYY or TEI")
    document: Document = import_module(f"{__name__}.{_READERS[name]}").read(root, dpi)
    if not document.text and next(root.iter(*_TEXT_HOLDERS), None) is not None:
        document.warnings.append(NO_TEXT)
    return document
