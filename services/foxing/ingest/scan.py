"""Makes an item's scan from the user's image: decoded once, measured, and with a preview."""

import io
import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from foxing.document.blobs import blob_of_bytes, open_blob
from foxing.document.images import ASSUMED_DPI, DecodedPage, decode_page, encode_losslessly
from foxing.document.scans import hand_on
from foxing.ingest.arrival import is_pdf
from foxing.v1.item_pb2 import Scan, SourceFile

_PREVIEW_SIDE = 1500
_PREVIEW_QUALITY = 55


def fill_scan(scan: Scan, file: SourceFile, max_megapixels: float) -> None:
    page = fill_facsimile(scan, file, max_megapixels)
    # JPEG is small and quick to decode again. The rest is slow to, or one frame of many.
    if page.format == "JPEG":
        scan.image.CopyFrom(file.blob)
    else:
        scan.image.CopyFrom(blob_of_bytes(encode_losslessly(page.pixels)))
    hand_on(scan.image, page)


def fill_facsimile(scan: Scan, file: SourceFile, max_megapixels: float) -> DecodedPage:
    """All of the scan but its image, which only an engine needs."""
    with open_blob(file.blob) as stream:
        if is_pdf(file.file_name):
            from foxing.ingest.pdf_images import render_page

            page = render_page(stream, file.part, max_megapixels)
        else:
            page = decode_page(stream, file.part, max_megapixels)
    scan.height, scan.width = page.pixels.shape
    scan.dpi, scan.dpi_assumed = page.dpi or ASSUMED_DPI, page.dpi is None
    scan.preview.CopyFrom(blob_of_bytes(_preview(page.pixels)))
    return page


def _preview(pixels: NDArray[np.uint8]) -> bytes:
    # By a whole factor, which takes a tenth of the time of resampling.
    small = Image.fromarray(pixels).reduce(math.ceil(max(pixels.shape) / _PREVIEW_SIDE))
    jpeg = io.BytesIO()
    small.save(jpeg, "JPEG", quality=_PREVIEW_QUALITY)
    return jpeg.getvalue()
