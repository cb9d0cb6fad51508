"""The ingest stage: decodes an item's files into its scan or its text, and its reference."""

import contextlib
from collections.abc import Iterator

import foxing
from foxing.document.blobs import open_blob
from foxing.document.formats import read_document
from foxing.document.images import MAX_MEGAPIXELS, lift_pillows_limit
from foxing.errors import BadItem
from foxing.ingest.discovery import needs_reading
from foxing.ingest.scan import fill_scan
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Flag, Item, Provenance, SourceFile


class IngestStage:
    def __init__(self, max_megapixels: float = MAX_MEGAPIXELS) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        self.provenance = Provenance(version=foxing.__version__)

    def __call__(self, item: Item) -> None:
        with _naming(item.source):
            if not item.source.blob.size:
                raise BadItem("the file is empty")
            if needs_reading(item):
                fill_scan(item.scan, item.source, self._max_megapixels)
            else:
                item.document.CopyFrom(_read(item.source, item))
        if item.HasField("truth"):
            with _naming(item.truth, "its reference "):
                item.reference.CopyFrom(_read(item.truth, item))
        if item.request.scored and not item.HasField("reference"):
            item.flags.append(Flag.FLAG_NO_REFERENCE)


def _read(file: SourceFile, item: Item) -> Document:
    dpi = item.scan.dpi if item.scan.dpi and not item.scan.dpi_assumed else None
    with open_blob(file.blob) as stream:
        return read_document(stream, file.file_name, dpi=dpi)


@contextlib.contextmanager
def _naming(file: SourceFile, role: str = "") -> Iterator[None]:
    try:
        yield
    except BadItem as error:
        named = str(error).startswith(file.file_name)
        raise BadItem(f"{role}{error}" if named else f"{role}{file.file_name}: {error}") from error
    except OSError as error:
        raise BadItem(f"{role}{file.file_name}: it cannot be read ({error.strerror})") from error
