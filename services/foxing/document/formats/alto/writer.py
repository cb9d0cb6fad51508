"""Writes ALTO 4.3, with entity tags and provenance."""

from collections.abc import Iterator, Mapping
from html import escape
from itertools import count

from lxml import etree

import foxing
from foxing.document.formats import geometry, layout
from foxing.document.formats.markup import SCHEMA_LOCATION, Element, add, serialize, writable
from foxing.document.formats.mentions import answer, id_at, uri_of
from foxing.document.reading import as_read, breaks
from foxing.v1.document_pb2 import Box, Document, Entity, Line, Link
from foxing.v1.item_pb2 import Item, Provenance

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
SCHEMA = f"{NAMESPACE} http://www.loc.gov/standards/alto/v4/alto-4-3.xsd"

_IDENTIFIER = "{http://purl.org/dc/elements/1.1/}identifier"
_LONGEST_HALF = 200


def write_new(item: Item) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}alto", {SCHEMA_LOCATION: SCHEMA}, {None: NAMESPACE})
    description = add(root, "Description")
    add(description, "MeasurementUnit", "pixel")
    if image := layout.image_name(item):
        add(add(description, "sourceImageInformation"), "fileName", image)
    for number, step in enumerate(item.provenance, 1):
        add_processing(description, f"processing{number}", step)
    roles = _add_tags(root, item.document)
    add(root, "Layout")
    body = "\n".join(_Layout(item.document, roles).markup(accuracy_of(item)))
    return serialize(root).replace(b"<Layout/>", body.encode())


def _add_tags(root: Element, document: Document) -> dict[str, str]:
    """Returns the tag of each role that a region has."""
    names = sorted({region.role for region in document.regions} - {""})
    roles = {role: f"role{number}" for number, role in enumerate(names, 1)}
    if roles or document.entities:
        tags = add(root, "Tags")
        for role, identifier in roles.items():
            add(tags, "OtherTag", ID=identifier, LABEL=role)
        for number, entity in enumerate(document.entities, 1):
            add_entity_tag(tags, f"entity{number}", entity)
    return roles


def add_processing(description: Element, identifier: str, step: Provenance) -> None:
    processing = add(description, "Processing", ID=identifier)
    add(processing, "processingStepDescription", layout.describe(step))
    if settings := layout.settings_of(step):
        add(processing, "processingStepSettings", settings)
    software = add(processing, "processingSoftware")
    add(software, "softwareName", "Foxing")
    add(software, "softwareVersion", foxing.__version__)


def add_entity_tag(tags: Element, identifier: str, entity: Entity) -> None:
    tag = add(tags, "NamedEntityTag", ID=identifier, TYPE=entity.type, LABEL=entity.text)
    if link := answer(entity):
        add_link(tag, link)


def add_link(tag: Element, link: Link) -> None:
    if link.label and "DESCRIPTION" not in tag.attrib:
        tag.set("DESCRIPTION", writable(link.label))
    if uri := uri_of(link):
        tag.set("URI", uri)
    # ALTO has no attribute for an id that the address does not tell.
    if link.id != id_at(uri):
        wrapper = add(tag, "XmlData")
        dublin_core = {"dc": etree.QName(_IDENTIFIER).namespace}
        etree.SubElement(wrapper, _IDENTIFIER, nsmap=dublin_core).text = writable(link.id)


def accuracy_of(item: Item) -> str:
    """In per cent. The estimate is of the text as it was read, so a corrected one has none."""
    if not item.HasField("estimated_cer") or item.document.corrections:
        return ""
    return f"{100 * max(1 - item.estimated_cer, 0):.1f}"


def _position(box: Box | None) -> str:
    if box is None:
        return ""
    left, top = box.left, box.top
    return f' HPOS="{left}" VPOS="{top}" WIDTH="{box.right - left}" HEIGHT="{box.bottom - top}"'


def _optional(name: str, value: object) -> str:
    return f' {name}="{value}"' if value else ""


class _Layout:
    """Written as text: making an element for each word would take most of a writer's time."""

    def __init__(self, document: Document, roles: Mapping[str, str]) -> None:
        self._document, self._roles = document, roles
        self._text = writable(document.text)
        self._entities = layout.EntityIndex(document.entities) if document.entities else None
        self._blocks, self._lines, self._strings = count(1), count(1), count(1)
        # The offset of each hyphen that breaks a word, and of the word's second half.
        self._breaks = {start: end for start, end, _ in breaks(self._text) if end > start + 1}
        self._second_halves: dict[int, str] = {}

    def markup(self, accuracy: str) -> Iterator[str]:
        yield "<Layout>"
        for number, (page, regions) in enumerate(layout.pages(self._document), 1):
            size = _optional("WIDTH", page.width) + _optional("HEIGHT", page.height)
            estimate = _optional("ACCURACY", accuracy)
            yield f'    <Page ID="page{number}" PHYSICAL_IMG_NR="{number}"{size}{estimate}>'
            yield f"      <PrintSpace{_position(geometry.box_of(0, 0, page.width, page.height))}>"
            for region in regions:
                role = _optional("TAGREFS", self._roles.get(region.role))
                position = _position(layout.box_or_none(region))
                yield f'        <TextBlock ID="block{next(self._blocks)}"{role}{position}>'
                for line in region.lines:
                    yield from self._line(line)
                yield "        </TextBlock>"
            yield "      </PrintSpace>\n    </Page>"
        yield "  </Layout>"

    def _line(self, line: Line) -> Iterator[str]:
        baseline = _optional("BASELINE", geometry.format_points(geometry.pairs(line.baseline)))
        position = _position(layout.box_or_none(line))
        yield f'          <TextLine ID="line{next(self._lines)}"{baseline}{position}>'
        if points := geometry.format_points(geometry.pairs(line.polygon)):
            yield f'            <Shape><Polygon POINTS="{points}"/></Shape>'
        yield "<SP/>\n".join(map(self._string, layout.tokens(self._text, line)))
        yield "          </TextLine>"

    def _string(self, token: layout.Token) -> str:
        content, start, end, box, confidence = token
        more, hyphen = _position(box), ""
        if confidence is not None:
            more += f' WC="{confidence:.3f}"'
        part, whole = 2, self._second_halves.pop(start, "")
        if second_half := self._breaks.get(end - 1):
            rest = self._text[second_half : second_half + _LONGEST_HALF].split()[0]
            whole = self._second_halves[second_half] = as_read(self._text[start:second_half] + rest)
            part, content, hyphen = 1, content[:-1], f'<HYP CONTENT="{content[-1]}"/>'
        if whole:
            more += f' SUBS_TYPE="HypPart{part}" SUBS_CONTENT="{escape(whole)}"'
        if self._entities:
            tags = (f"entity{number}" for number in self._entities.within(start, end))
            more += _optional("TAGREFS", " ".join(tags))
        identifier = f"string{next(self._strings)}"
        return f'            <String ID="{identifier}" CONTENT="{escape(content)}"{more}/>{hyphen}'
