"""The degrade stage: damages an item's scan as its request says."""

import foxing
from foxing.degrade.effects import degrade
from foxing.document.blobs import blob_of_bytes, naming, open_blob
from foxing.document.images import (
    ASSUMED_DPI,
    MAX_MEGAPIXELS,
    decode_page,
    encode_losslessly,
    lift_pillows_limit,
)
from foxing.errors import BadItem, WrongCall
from foxing.v1.item_pb2 import Item, Provenance


class DegradeStage:
    def __init__(self, max_megapixels: float = MAX_MEGAPIXELS) -> None:
        lift_pillows_limit()
        self._max_megapixels = max_megapixels
        # The effects and the seed differ by item, and stay in its request.
        self.provenance = Provenance(version=foxing.__version__)

    def __call__(self, item: Item) -> None:
        scan, degradation = item.scan, item.request.degradation
        if not scan.HasField("image"):
            raise BadItem("the item has no scan to degrade")
        if not degradation.effects:
            return
        with naming(item.source), open_blob(scan.image) as file:
            page = decode_page(file, max_megapixels=self._max_megapixels)
        try:
            sheet = degrade(page.pixels, scan.dpi or page.dpi or ASSUMED_DPI, degradation)
        except WrongCall as error:
            raise BadItem(str(error)) from error
        scan.image.CopyFrom(blob_of_bytes(encode_losslessly(sheet.pixels)))
        scan.dpi = sheet.dpi
