"""The recognize stage: gives an item's scan to an engine, and keeps the text that comes back."""

from collections.abc import Mapping

from foxing.document.blobs import naming, open_blob
from foxing.document.dates import fill_date
from foxing.document.images import MAX_MEGAPIXELS, decode_page, lift_pillows_limit
from foxing.document.scans import describe
from foxing.errors import BadItem
from foxing.quality.estimator import Estimate, Estimator
from foxing.quality.rereading import is_better
from foxing.recognize.engine import Engine, PageImage
from foxing.runtime.plugins import build_plugin, provenance_of
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Flag, Item
from foxing.v1.quality_pb2 import Reread


class RecognizeStage:
    def __init__(
        self,
        engine: str,
        options: Mapping[str, object],
        max_megapixels: float = MAX_MEGAPIXELS,
        calibration: str | None = None,
    ) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        self._name = engine
        self._engine: Engine
        self._engine, settings = build_plugin("engine", engine, options)
        self._estimate = Estimator(calibration)
        self.provenance = provenance_of(engine, self._engine, settings)

    def __call__(self, item: Item) -> None:
        scan, language = item.scan, item.request.language
        if not scan.HasField("image"):
            raise BadItem("the item has no scan to read")
        again = item.request.HasField("reread_above")
        with naming(item.facsimile if again else item.source), open_blob(scan.image) as file:
            page = decode_page(file, max_megapixels=self._max_megapixels)
        describe(scan, page)
        # No later stage reads it, and it is nearly all of the item's bulk.
        scan.ClearField("image")
        document = self._engine.read(PageImage(page.pixels, scan.dpi, language))
        if not document.pages:
            document.pages.add(width=scan.width, height=scan.height)
        estimate = self._estimate(document, language, self._name)
        if again:
            self._keep_the_better(item, document, estimate)
        else:
            item.document.CopyFrom(document)
            estimate.put_on(item)
        fill_date(item)
        if not item.document.text.strip():
            from foxing.recognize.ink import has_ink

            item.flags.append(Flag.FLAG_UNREAD if has_ink(page.pixels) else Flag.FLAG_BLANK)

    def _keep_the_better(self, item: Item, new: Document, estimate: Estimate) -> None:
        language = estimate.quality.language or item.quality.language
        if is_better(new, item.document, language, self._estimate):
            other = item.estimated_cer if item.HasField("estimated_cer") else None
            date = item.document.date
            item.document.CopyFrom(new)
            item.document.date = date
            estimate.put_on(item)
            item.quality.reread = Reread.REREAD_REPLACED
        else:
            other = estimate.cer
            item.quality.reread = Reread.REREAD_KEPT_EXISTING
            # The text is not the engine's, and the library's own file stays the base of its ALTO.
            item.request.ClearField("engine")
        item.quality.gain = 0
        if other is not None:
            item.quality.other_cer = other
