"""Writes PAGE XML of 2019, with entities as Transkribus marks them."""

import re
from datetime import UTC, datetime

from lxml import etree

import foxing
from foxing.document.formats import geometry, layout
from foxing.document.formats.markup import SCHEMA_LOCATION, Element, add, serialize
from foxing.document.formats.mentions import answer, id_at, uri_of
from foxing.document.formats.page.reader import ENTITY_TAGS
from foxing.v1.document_pb2 import Box, Entity, Line, Region
from foxing.v1.item_pb2 import Item

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_TAGS = {kind: tag for tag, kind in ENTITY_TAGS.items()}
_REGION_TYPES = {
    *("heading", "caption", "header", "footer", "page-number", "drop-capital", "credit"),
    *("floating", "signature-mark", "catch-word", "marginalia", "footnote", "footnote-continued"),
    *("endnote", "TOC-entry", "list-label", "other"),
}
# The schema wants coordinates on everything. This is how tools say that there are none.
_NOWHERE = "0,0 0,0"


def write_page(item: Item) -> bytes:
    """The format holds one page. The regions of further pages say which is theirs."""
    location = {SCHEMA_LOCATION: f"{_NAMESPACE} {_NAMESPACE}/pagecontent.xsd"}
    root = etree.Element(f"{{{_NAMESPACE}}}PcGts", location, {None: _NAMESPACE})
    _add_metadata(root, item)
    pages = layout.pages(item.document)
    page = add(
        root,
        "Page",
        imageFilename=layout.image_name(item),
        imageWidth=max(size.width for size, _ in pages),
        imageHeight=max(size.height for size, _ in pages),
    )
    regions = [region for _, regions in pages for region in regions]
    if regions:
        order = add(add(page, "ReadingOrder"), "OrderedGroup", id="order")
        text, entities = item.document.text, layout.EntityIndex(item.document.entities)
        for index, region in enumerate(regions):
            add(order, "RegionRefIndexed", index=index, regionRef=f"r{index + 1}")
            _add_region(page, f"r{index + 1}", region, text, entities)
    return serialize(root)


def _add_metadata(root: Element, item: Item) -> None:
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"Foxing {foxing.__version__}")
    made = datetime.fromtimestamp(item.submitted_at, UTC).isoformat(timespec="seconds")
    add(metadata, "Created", made)
    add(metadata, "LastChange", made)
    for step in item.provenance:
        value = layout.describe_fully(step)
        add(metadata, "MetadataItem", type="processingStep", name=step.stage, value=value)
    for name, value in layout.facts(item).items():
        add(metadata, "MetadataItem", type="other", name=name, value=value)


def _tag(name: str, **values: object) -> str:
    pairs = (f"{key}:{_escaped(str(value))};" for key, value in values.items())
    return f"{name} {{{' '.join(pairs)}}}"


def _escaped(value: str) -> str:
    return re.sub(r"[{};:\\\s]", lambda match: f"\\u{ord(match[0]):04x}", value)


def _add_coordinates(
    element: Element, box: Box | None, polygon: geometry.Points | None = None
) -> None:
    points = polygon or (geometry.corners(box) if box else [])
    add(element, "Coords", points=geometry.format_points(points) or _NOWHERE)


def _add_text(element: Element, text: str, confidence: float | None = None) -> None:
    rounded = None if confidence is None else f"{confidence:.3f}"
    add(add(element, "TextEquiv", conf=rounded), "Unicode", text)


def _add_region(
    page: Element, name: str, region: Region, text: str, entities: layout.EntityIndex
) -> None:
    custom = [_tag("structure", type=region.role)] if region.role else []
    custom += [_tag("page", index=region.page)] if region.page else []
    kind = region.role if region.role in _REGION_TYPES else None
    element = add(page, "TextRegion", id=name, type=kind, custom=" ".join(custom) or None)
    _add_coordinates(element, layout.box_or_none(region))
    for index, line in enumerate(region.lines):
        tags = [
            _entity_tag(entities[number], line) for number in entities.within(line.start, line.end)
        ]
        line_name, tagged = f"{name}l{index + 1}", " ".join(tags) or None
        _fill_line(add(element, "TextLine", id=line_name, index=index, custom=tagged), line, text)
    _add_text(element, "\n".join(text[line.start : line.end] for line in region.lines))


def _entity_tag(entity: Entity, line: Line) -> str:
    start, end = max(entity.start, line.start), min(entity.end, line.end)
    values: dict[str, object] = {"offset": start - line.start, "length": end - start}
    if (start, end) != (entity.start, entity.end):
        values["continued"] = "true"
    if link := answer(entity):
        uri = uri_of(link)
        if id_at(uri) == link.id != uri:
            values["wikiData"] = link.id
        else:
            values |= {"key": link.id, "ref": uri} if uri else {"key": link.id}
    if entity.type in _TAGS:
        return _tag(_TAGS[entity.type], **values)
    return _tag("entity", **values, type=entity.type)


def _fill_line(element: Element, line: Line, text: str) -> None:
    _add_coordinates(element, layout.box_or_none(line), geometry.pairs(line.polygon))
    if len(line.baseline) > 1:
        add(element, "Baseline", points=geometry.format_points(geometry.pairs(line.baseline)))
    for number, word in enumerate(line.words, 1):
        word_element = add(element, "Word", id=f"{element.get('id')}w{number}")
        _add_coordinates(word_element, layout.box_or_none(word))
        _add_text(word_element, text[word.start : word.end], layout.confidence_or_none(word))
    _add_text(element, text[line.start : line.end], layout.confidence_or_none(line))
