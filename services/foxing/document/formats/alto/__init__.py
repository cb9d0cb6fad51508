"""ALTO: versions 1 to 4 are read, and version 4 is written."""

from foxing.document.blobs import read_blob
from foxing.document.formats import is_markup
from foxing.document.formats.alto.enricher import enrich
from foxing.document.formats.alto.reader import read
from foxing.document.formats.alto.writer import write_new
from foxing.document.formats.markup import local_name, parse
from foxing.v1.item_pb2 import Item
from foxing.v1.quality_pb2 import REREAD_REPLACED

__all__ = ["read", "write_alto"]


def write_alto(item: Item) -> bytes:
    """The item's own ALTO with what Foxing found added to it, or else a new file."""
    source = item.source
    is_own_text = item.quality.reread != REREAD_REPLACED
    if is_own_text and is_markup(source.file_name) and source.blob.WhichOneof("content"):
        original = parse(read_blob(source.blob))
        if local_name(original) == "alto" and (enriched := enrich(original, item)):
            return enriched
    return write_new(item)
