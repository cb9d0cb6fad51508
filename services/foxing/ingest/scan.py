"""Makes an item's scan from the user's image, so that each page is decoded only once."""

from foxing.document.blobs import blob_of_bytes, open_blob
from foxing.document.images import DecodedPage, decode_page, encode_losslessly, read_header
from foxing.document.scans import describe, set_resolution
from foxing.ingest.arrival import is_pdf
from foxing.v1.item_pb2 import Scan, SourceFile


def fill_scan(scan: Scan, file: SourceFile, max_megapixels: float) -> None:
    """A file that is one page, and quick to decode, goes to the engine's worker as it is.

    JPEG 2000 is slow enough to starve a GPU, and a book must not travel once for each of its pages.
    """
    if not is_pdf(file.file_name) and not file.part:
        with open_blob(file.blob) as stream:
            header = read_header(stream, max_megapixels)
        if header.format != "JPEG2000" and not header.has_more_frames:
            scan.image.CopyFrom(file.blob)
            set_resolution(scan, header.dpi)
            return
    page = _decode(file, max_megapixels)
    scan.image.CopyFrom(blob_of_bytes(encode_losslessly(page.pixels)))
    set_resolution(scan, page.dpi)


def fill_facsimile(scan: Scan, file: SourceFile, max_megapixels: float) -> None:
    """All of the scan but its image, which only an engine needs."""
    describe(scan, _decode(file, max_megapixels))


def _decode(file: SourceFile, max_megapixels: float) -> DecodedPage:
    with open_blob(file.blob) as stream:
        if is_pdf(file.file_name):
            from foxing.ingest.pdf_images import render_page

            return render_page(stream, file.part, max_megapixels)
        return decode_page(stream, file.part, max_megapixels)
