"""The ingest stage: checks an item's files, and makes its scan or its text, and its reference."""

import foxing
from foxing.document.blobs import naming
from foxing.document.dates import fill_date
from foxing.document.formats import has_no_text
from foxing.document.images import MAX_MEGAPIXELS, lift_pillows_limit
from foxing.errors import BadItem
from foxing.ingest.discovery import needs_reading
from foxing.ingest.scan import fill_facsimile, fill_scan
from foxing.ingest.texts import fit_to_scan, read_text
from foxing.quality.estimator import Estimate, Estimator
from foxing.quality.rereading import is_worth_rereading
from foxing.v1.item_pb2 import Flag, Item, Provenance
from foxing.v1.quality_pb2 import Reread


class IngestStage:
    def __init__(
        self, max_megapixels: float = MAX_MEGAPIXELS, calibration: str | None = None
    ) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        self._estimate = Estimator(calibration)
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
        if not needs_reading(item):
            fill_date(item)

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
        estimate = self._estimate(item.document, item.request.language)
        estimate.put_on(item)
        if item.request.HasField("reread_above"):
            self._route_by(estimate, item)

    def _route_by(self, estimate: Estimate, item: Item) -> None:
        """Give the engine the scan, or take the engine off the route."""
        if item.scan.width and is_worth_rereading(estimate, item.request.reread_above):
            with naming(item.facsimile, "its scan "):
                fill_scan(item.scan, item.facsimile, self._max_megapixels)
            return
        if item.scan.width and estimate.cer is not None:
            item.quality.reread = Reread.REREAD_NOT_NEEDED
        item.request.ClearField("engine")
        for place in reversed(range(len(item.route))):
            if item.route[place].stage == "recognize":
                del item.route[place]
