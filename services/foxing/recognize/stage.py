"""The recognize stage: gives an item's scan to an engine, and keeps the text that comes back."""

import math
from collections.abc import Mapping

from foxing.document.images import ASSUMED_DPI, MAX_MEGAPIXELS, lift_pillows_limit
from foxing.document.scans import page_of
from foxing.errors import BadItem
from foxing.recognize.engine import Engine, PageImage
from foxing.runtime.plugins import build_plugin
from foxing.v1.item_pb2 import Flag, Item, Provenance


class RecognizeStage:
    def __init__(self, engine: str, options: Mapping[str, object]) -> None:
        lift_pillows_limit()
        self._engine: Engine
        self._engine, settings = build_plugin("engine", engine, options)
        self.provenance = Provenance(
            component=engine,
            version=self._engine.version,
            model=self._engine.model,
            settings=settings,
        )

    def __call__(self, item: Item) -> None:
        scan = item.scan
        if not scan.HasField("image"):
            raise BadItem("the item has no scan to read")
        # What ingest stored has passed the user's limit. What a direct call brings has not.
        page = page_of(scan.image, math.inf if scan.image.key else MAX_MEGAPIXELS)
        dpi = scan.dpi or page.dpi or ASSUMED_DPI
        item.document.CopyFrom(
            self._engine.read(PageImage(page.pixels, dpi, item.request.language))
        )
        if not item.document.pages:
            item.document.pages.add(height=page.pixels.shape[0], width=page.pixels.shape[1])
        if not item.document.text.strip():
            from foxing.recognize.ink import has_ink

            item.flags.append(Flag.FLAG_UNREAD if has_ink(page.pixels) else Flag.FLAG_BLANK)
        scan.ClearField(
            "image"
        )  # No later stage reads it, and it is nearly all of the item's bulk.
