"""Writes ALTO 4.3, with entity tags and provenance."""

from itertools import count

from lxml import etree

import foxing
from foxing.document.formats import geometry, layout
from foxing.document.formats.markup import SCHEMA_LOCATION, Element, add, serialize
from foxing.document.reading import as_read, breaks
from foxing.v1.document_pb2 import Box, Entity, Line, Region
from foxing.v1.item_pb2 import Item, Provenance

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
SCHEMA = f"{NAMESPACE} http://www.loc.gov/standards/alto/v4/alto-4-3.xsd"


def write_new(item: Item) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}alto", {SCHEMA_LOCATION: SCHEMA}, {None: NAMESPACE})
    description = add(root, "Description")
    add(description, "MeasurementUnit", "pixel")
    if image := layout.image_name(item):
        add(add(description, "sourceImageInformation"), "fileName", image)
    for number, step in enumerate(item.provenance, 1):
        add_processing(description, f"processing{number}", step)
    _Body(root, item)
    return serialize(root)


def add_processing(description: Element, identifier: str, step: Provenance) -> None:
    processing = add(description, "Processing", ID=identifier)
    add(processing, "processingStepDescription", layout.describe(step))
    if settings := layout.settings_of(step):
        add(processing, "processingStepSettings", settings)
    software = add(processing, "processingSoftware")
    add(software, "softwareName", "Foxing")
    add(software, "softwareVersion", foxing.__version__)


def add_entity_tag(tags: Element, identifier: str, entity: Entity) -> None:
    add(tags, "NamedEntityTag", ID=identifier, TYPE=entity.type, LABEL=entity.text)


def _position(box: Box | None) -> dict[str, int]:
    if box is None:
        return {}
    width, height = box.right - box.left, box.bottom - box.top
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": width, "HEIGHT": height}


class _Body:
    """Adds the tags and the layout to the root."""

    def __init__(self, root: Element, item: Item) -> None:
        document = item.document
        self._text = document.text
        self._entities = layout.EntityIndex(document.entities)
        self._numbers = {kind: count(1) for kind in ("block", "line", "string")}
        # The offset of each hyphen that breaks a word, and of the word's second half.
        self._breaks = {start: end for start, end, _ in breaks(self._text) if end > start + 1}
        self._second_halves: dict[int, str] = {}
        roles = sorted({region.role for region in document.regions} - {""})
        self._roles = {role: f"role{number}" for number, role in enumerate(roles, 1)}
        if roles or document.entities:
            tags = add(root, "Tags")
            for role, identifier in self._roles.items():
                add(tags, "OtherTag", ID=identifier, LABEL=role)
            for number, entity in enumerate(document.entities, 1):
                add_entity_tag(tags, f"entity{number}", entity)
        pages = add(root, "Layout")
        for number, (page, regions) in enumerate(layout.pages(document), 1):
            size = {"WIDTH": page.width or None, "HEIGHT": page.height or None}
            element = add(pages, "Page", ID=f"page{number}", PHYSICAL_IMG_NR=number, **size)
            whole = geometry.box_of(0, 0, page.width, page.height)
            space = add(element, "PrintSpace", **_position(whole))
            for region in regions:
                self._add_block(space, region)

    def _identifier(self, kind: str) -> str:
        return f"{kind}{next(self._numbers[kind])}"

    def _add_block(self, space: Element, region: Region) -> None:
        block = add(
            space,
            "TextBlock",
            ID=self._identifier("block"),
            TAGREFS=self._roles.get(region.role),
            **_position(layout.box_or_none(region)),
        )
        for line in region.lines:
            self._add_line(block, line)

    def _add_line(self, block: Element, line: Line) -> None:
        element = add(
            block,
            "TextLine",
            ID=self._identifier("line"),
            BASELINE=geometry.format_points(geometry.pairs(line.baseline)) or None,
            **_position(layout.box_or_none(line)),
        )
        if line.polygon:
            points = geometry.format_points(geometry.pairs(line.polygon))
            add(add(element, "Shape"), "Polygon", POINTS=points)
        for index, token in enumerate(layout.tokens(self._text, line)):
            if index:
                add(element, "SP")
            self._add_string(element, token)

    def _add_string(self, line: Element, token: layout.Token) -> None:
        entities = self._entities.within(token.start, token.end)
        content, part, whole = token.text, None, self._second_halves.pop(token.start, None)
        if whole:
            part = "HypPart2"
        second_half = self._breaks.get(token.end - 1)
        if second_half is not None:
            rest = self._text[second_half : second_half + 200].split()[0]
            whole = as_read(self._text[token.start : second_half] + rest)
            content, part, self._second_halves[second_half] = content[:-1], "HypPart1", whole
        add(
            line,
            "String",
            ID=self._identifier("string"),
            CONTENT=content,
            **_position(token.box),
            WC=None if token.confidence is None else f"{token.confidence:.3f}",
            SUBS_TYPE=part,
            SUBS_CONTENT=whole,
            TAGREFS=" ".join(f"entity{number}" for number in entities) or None,
        )
        if second_half is not None:
            add(line, "HYP", CONTENT=token.text[-1])
