"""The ingest stage: checks an item's files, and makes its scan or its text, and its reference."""

import foxing
from foxing.document.blobs import naming
from foxing.document.formats import has_no_text
from foxing.document.images import MAX_MEGAPIXELS, lift_pillows_limit
from foxing.errors import BadItem
from foxing.ingest.discovery import needs_reading
from foxing.ingest.scan import fill_facsimile, fill_scan
from foxing.ingest.texts import fit_to_scan, read_text
from foxing.v1.item_pb2 import Flag, Item, Provenance


class IngestStage:
    def __init__(self, max_megapixels: float = MAX_MEGAPIXELS) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        self.provenance = Provenance(version=foxing.__version__)

    def __call__(self, item: Item) -> None:
        with naming(item.source):
            if not item.source.blob.size:
                raise BadItem("the file is empty")
            if needs_reading(item):
                fill_scan(item.scan, item.source, self._max_megapixels)
            else:
                self._take_text(item)
        if item.HasField("truth"):
            with naming(item.truth, "its reference "):
                reference = read_text(item.truth, item.scan)
            if not has_no_text(reference):
                item.reference.CopyFrom(reference)
        wanted = item.request.scored or item.HasField("truth")
        if wanted and not item.HasField("reference"):
            item.flags.append(Flag.FLAG_NO_REFERENCE)

    def _take_text(self, item: Item) -> None:
        warnings = []
        if item.HasField("facsimile"):
            try:
                with naming(item.facsimile, "its scan "):
                    fill_facsimile(item.scan, item.facsimile, self._max_megapixels)
            except BadItem as error:
                # The text is sound without it.
                warnings.append(str(error))
        item.document.CopyFrom(read_text(item.source, item.scan))
        item.document.warnings.extend(warnings)
        fit_to_scan(item.document, item.scan)
