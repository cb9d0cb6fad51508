"""Writes TEI P5: the text line by line, its entities inline, and its boxes as a facsimile."""

from collections import defaultdict
from urllib.parse import quote

from lxml import etree

import foxing
from foxing.document.formats import geometry, layout
from foxing.document.formats.markup import Element, add, serialize, writable
from foxing.document.formats.mentions import answer, uri_of
from foxing.document.formats.tei.reader import ENTITY_TAGS, XML_ID
from foxing.document.reading import breaks
from foxing.v1.document_pb2 import Box, Document, Entity, Region
from foxing.v1.item_pb2 import Item

_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_TAGS = {kind: tag for tag, kind in ENTITY_TAGS.items()}


def write_tei(item: Item) -> bytes:
    root = etree.Element(f"{{{_NAMESPACE}}}TEI", nsmap={None: _NAMESPACE})
    _add_header(root, item)
    facsimile = add(root, "facsimile")
    division = add(add(add(root, "text"), "body"), "div")
    body = _Body(item.document)
    for number, (page, regions) in enumerate(layout.pages(item.document), 1):
        whole = geometry.box_of(0, 0, page.width, page.height)
        surface = add(facsimile, "surface", **{XML_ID: f"page{number}"}, **_corners(whole))
        if image := layout.image_name(item):
            add(surface, "graphic", url=quote(image))
        add(division, "pb", n=number, facs=f"#page{number}")
        for region in regions:
            body.add_region(division, surface, region)
    return serialize(root)


def _add_header(root: Element, item: Item) -> None:
    header = add(root, "teiHeader")
    description = add(header, "fileDesc")
    add(add(description, "titleStmt"), "title", item.name)
    add(add(description, "publicationStmt"), "p", "Unpublished")
    source = add(add(description, "sourceDesc"), "bibl", item.source.file_name)
    if item.document.date:
        add(source, "date", when=item.document.date)
    information = add(add(header, "encodingDesc"), "appInfo")
    application = add(information, "application", ident="Foxing", version=foxing.__version__)
    add(application, "label", "Foxing")
    for step in item.provenance:
        add(application, "p", layout.describe_fully(step))


def _corners(box: Box | None) -> dict[str, int]:
    return {"ulx": box.left, "uly": box.top, "lrx": box.right, "lry": box.bottom} if box else {}


class _Body:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._index = layout.EntityIndex(document.entities)
        self._second_halves = {end for start, end, _ in breaks(self._text) if end > start + 1}
        self._zones = 0

    def _zone(self, surface: Element, box: Box | None) -> str | None:
        if box is None:
            return None
        self._zones += 1
        add(surface, "zone", **{XML_ID: f"zone{self._zones}"}, **_corners(box))
        return f"#zone{self._zones}"

    def add_region(self, division: Element, surface: Element, region: Region) -> None:
        facs = self._zone(surface, layout.box_or_none(region))
        kind = "_".join(region.role.split()) or None
        # With text, even none, the serializer adds no white space inside.
        block = add(division, "ab" if kind else "p", "", type=kind, facs=facs)
        start, end = region.lines[0].start, region.lines[-1].end
        lines = {line.start: line for line in region.lines}
        entities: defaultdict[int, list[Entity]] = defaultdict(list)
        cuts = {*lines, end}
        for number in self._index.within(start, end):
            entity = self._index[number]
            entities[max(entity.start, start)].append(entity)
            cuts |= {max(entity.start, start), min(entity.end, end)}
        # Tags must nest, so an entity ends no later than the one around it.
        nesting, done = [(block, end + 1)], start
        for cut in sorted(cuts):
            _append_text(nesting[-1][0], self._text[done:cut])
            done = cut
            while nesting[-1][1] <= cut:
                nesting.pop()
            if cut in lines:
                zone = self._zone(surface, layout.box_or_none(lines[cut]))
                joined = "no" if cut in self._second_halves else None
                add(nesting[-1][0], "lb", facs=zone, **{"break": joined})
            for entity in sorted(entities[cut], key=lambda entity: -entity.end):
                parent, limit = nesting[-1]
                nesting.append((_add_name(parent, entity), min(entity.end, limit)))


def _add_name(parent: Element, entity: Entity) -> Element:
    tag, link = _TAGS.get(entity.type), answer(entity)
    pointers = {"key": link.id, "ref": uri_of(link) or None} if link else {}
    return add(parent, tag or "name", "", type=None if tag else entity.type, **pointers)


def _append_text(element: Element, text: str) -> None:
    # Counting its children would take time by their number.
    if (last := next(reversed(element), None)) is not None:
        last.tail = (last.tail or "") + writable(text)
    else:
        element.text += writable(text)
