"""The recognize stage: gives an item's scan to an engine, and keeps the text that comes back."""

from collections.abc import Mapping

from foxing.document.blobs import naming, open_blob
from foxing.document.images import MAX_MEGAPIXELS, decode_page, lift_pillows_limit
from foxing.document.scans import describe
from foxing.errors import BadItem
from foxing.recognize.engine import Engine, PageImage
from foxing.runtime.plugins import build_plugin
from foxing.v1.item_pb2 import Flag, Item, Provenance


class RecognizeStage:
    def __init__(
        self, engine: str, options: Mapping[str, object], max_megapixels: float = MAX_MEGAPIXELS
    ) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        self._engine: Engine
        self._engine, settings = build_plugin("engine", engine, options)
        self.provenance = Provenance(
            component=engine,
            version=self._engine.version,
            model=self._engine.model,
            settings=settings,
        )

    def __call__(self, item: Item) -> None:
        scan, document = item.scan, item.document
        if not scan.HasField("image"):
            raise BadItem("the item has no scan to read")
        with naming(item.source), open_blob(scan.image) as file:
            page = decode_page(file, max_megapixels=self._max_megapixels)
        describe(scan, page)
        # No later stage reads it, and it is nearly all of the item's bulk.
        scan.ClearField("image")
        document.CopyFrom(
            self._engine.read(PageImage(page.pixels, scan.dpi, item.request.language))
        )
        if not document.pages:
            document.pages.add(width=scan.width, height=scan.height)
        if not document.text.strip():
            from foxing.recognize.ink import has_ink

            item.flags.append(Flag.FLAG_UNREAD if has_ink(page.pixels) else Flag.FLAG_BLANK)
