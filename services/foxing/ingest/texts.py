"""Makes an item's document from existing text or OCR."""

from foxing.document.blobs import open_blob
from foxing.document.formats import read_document
from foxing.v1.document_pb2 import Box, Document
from foxing.v1.item_pb2 import Scan, SourceFile

# A scan whose shape differs from the page's by more than this was cropped, not only scaled.
_SAME_SHAPE = 0.02


def read_text(file: SourceFile, scan: Scan) -> Document:
    with open_blob(file.blob) as stream:
        if file.text_layer:
            from foxing.document.formats.pdf import read_pdf

            return read_pdf(stream, file.part)
        dpi = scan.dpi if scan.dpi and not scan.dpi_assumed else None
        return read_document(stream, file.file_name, dpi=dpi)


def fit_to_scan(document: Document, scan: Scan) -> None:
    """Scale the boxes of OCR that was made from a larger or smaller copy of this scan."""
    if len(document.pages) != 1:
        return
    page = document.pages[0]
    sizes = page.width, page.height, scan.width, scan.height
    if not all(sizes) or sizes[:2] == sizes[2:]:
        return
    scale = scan.width / page.width
    if abs(scale * page.height / scan.height - 1) > _SAME_SHAPE:
        document.warnings.append("the scan has another shape than the OCR's page")
        return

    def scaled(value: int) -> int:
        return min(round(value * scale), max(scan.width, scan.height))

    def fit(box: Box) -> None:
        if box.ByteSize():
            box.left, box.top = scaled(box.left), scaled(box.top)
            box.right, box.bottom = scaled(box.right), scaled(box.bottom)

    page.width, page.height = scan.width, scan.height
    for region in document.regions:
        fit(region.box)
        for line in region.lines:
            fit(line.box)
            for word in line.words:
                fit(word.box)
            for point in (*line.polygon, *line.baseline):
                point.x, point.y = scaled(point.x), scaled(point.y)
    for entity in document.entities:
        for place in entity.places:
            fit(place.box)
