"""The formats in which an item can be written. Each has a folder of its name."""

import pkgutil
from typing import NamedTuple

from foxing.document.corrections import original_text
from foxing.v1.item_pb2 import Item


class Format(NamedTuple):
    suffix: str
    #: A function from an item to bytes. It is imported only if the format is asked for.
    writer: str

    def render(self, item: Item) -> bytes:
        return bytes(pkgutil.resolve_name(self.writer)(item))


FORMATS = {
    "text": Format(".txt", f"{__name__}:write_text"),
    "alto": Format(".xml", "foxing.document.formats.alto:write_alto"),
    "page": Format(".xml", "foxing.document.formats.page:write_page"),
    "hocr": Format(".hocr", "foxing.document.formats.hocr:write_hocr"),
    "tei": Format(".xml", "foxing.document.formats.tei:write_tei"),
    "iiif": Format(".json", "foxing.document.formats.iiif:write_annotations"),
    "csv": Format(".csv", "foxing.document.formats.tables:write_csv"),
    "icdar": Format(".txt", "foxing.document.formats.icdar:write_icdar"),
}
#: The text as it was read. It cannot be asked for: every corrected item has it.
ORIGINAL = "original"
FILES = FORMATS | {ORIGINAL: Format(".txt", f"{__name__}:write_original")}


def write_text(item: Item) -> bytes:
    return _text_file(item.document.text)


def write_original(item: Item) -> bytes:
    return _text_file(original_text(item.document))


def _text_file(text: str) -> bytes:
    return f"{text}\n".encode() if text else b""
