"""What the report shows of one page. assets/page.js reads it."""

import base64
import hashlib

from foxing.document.alignments import Kind, stretches
from foxing.document.blobs import read_blob
from foxing.report.annotations import confidence_of
from foxing.report.records import Record
from foxing.v1.document_pb2 import Line, Page, Region, Word
from foxing.v1.item_pb2 import Item, Scan

Corners = tuple[int, int, int, int]


def page_key(name: str) -> str:
    """Safe in a path and in a URL, whatever the name holds."""
    return hashlib.sha256(name.encode()).hexdigest()[:24]


def page_data(item: Item, record: Record) -> dict[str, object]:
    """Of an item with several pages, all of the text is shown, but only the first one's boxes."""
    regions = item.document.regions
    lines = [(line, region.page == 0) for region in regions for line in region.lines]
    preview = item.scan.preview
    at_hand = preview.WhichOneof("content") is not None
    return {
        "text": item.document.text,
        "language": record.language,
        "size": _size(item),
        "regions": [_corners(region) for region in regions if region.page == 0],
        "lines": [_span(line, drawn) for line, drawn in lines],
        "words": [_span(word, drawn) for line, drawn in lines for word in line.words],
        "entities": record.entities,
        "events": record.events,
        "corrections": record.corrections,
        "estimate": {
            "note": record.estimate_note,
            "reread": record.reread,
            "other": record.other_estimated_cer,
        },
        "differences": _differences(item) if item.HasField("alignment") else None,
        "flags": record.flags,
        "warnings": record.warnings,
        "provenance": record.provenance,
        "preview": base64.b64encode(read_blob(preview)).decode() if at_hand else None,
    }


def _size(item: Item) -> tuple[int, int] | None:
    """The size in the boxes' own unit."""
    pages: list[Page | Scan] = [*item.document.pages[:1], item.scan]
    for page in pages:
        if page.width and page.height:
            return page.width, page.height
    boxes = [region.box for region in item.document.regions if region.HasField("box")]
    return (max(box.right for box in boxes), max(box.bottom for box in boxes)) if boxes else None


def _corners(part: Word | Line | Region) -> Corners | None:
    box = part.box
    return (box.left, box.top, box.right, box.bottom) if part.HasField("box") else None


def _span(part: Word | Line, drawn: bool) -> tuple[int, int, float | None, Corners | None]:
    return part.start, part.end, confidence_of(part), _corners(part) if drawn else None


def _differences(item: Item) -> list[object]:
    return [
        stretch.reference if stretch.kind is Kind.SAME else stretch
        for stretch in stretches(item.alignment)
    ]
