"""What an item keeps of a decoded page: its size, its resolution and a preview."""

import io
import math

from PIL import Image

from foxing.document.blobs import blob_of_bytes
from foxing.document.images import ASSUMED_DPI, DecodedPage
from foxing.v1.item_pb2 import Scan

_PREVIEW_SIDE = 1500
_PREVIEW_QUALITY = 55


def set_resolution(scan: Scan, stated_dpi: float | None) -> None:
    scan.dpi, scan.dpi_assumed = stated_dpi or ASSUMED_DPI, stated_dpi is None


def describe(scan: Scan, page: DecodedPage) -> None:
    """A resolution that the scan already has is kept: its image may be a copy that states none."""
    if not scan.dpi:
        set_resolution(scan, page.dpi)
    scan.height, scan.width = page.pixels.shape
    # By a whole factor, which takes a tenth of the time of resampling.
    small = Image.fromarray(page.pixels).reduce(math.ceil(max(page.pixels.shape) / _PREVIEW_SIDE))
    jpeg = io.BytesIO()
    small.save(jpeg, "JPEG", quality=_PREVIEW_QUALITY)
    scan.preview.CopyFrom(blob_of_bytes(jpeg.getvalue()))
