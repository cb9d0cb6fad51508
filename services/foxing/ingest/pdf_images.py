"""A page of a PDF as an image."""

import contextlib
from typing import BinaryIO

from pypdfium2 import PdfBitmap, raw

from foxing.document.formats.pdf import POINTS_PER_INCH, open_pdf, pixel_size
from foxing.document.images import DecodedPage, plausible_dpi, refuse_oversized


def render_page(file: BinaryIO, index: int, max_megapixels: float) -> DecodedPage:
    with open_pdf(file) as pdf, contextlib.closing(pdf[index]) as page:
        width, height = pixel_size(page)
        refuse_oversized(width, height, max_megapixels)
        # Drawn at exactly this size, so that the text layer's boxes fit it.
        bitmap = PdfBitmap.new_native(width, height, raw.FPDFBitmap_Gray)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_GRAYSCALE)
        pixels = bitmap.to_numpy().reshape(height, width).copy()
        bitmap.close()
        dpi = round(width / page.get_width() * POINTS_PER_INCH)
        return DecodedPage(pixels, plausible_dpi(dpi))
