"""Adds entities and provenance to a library's own ALTO, and keeps all that was in it."""

import copy
from collections.abc import Iterator
from itertools import count

from lxml import etree

from foxing.document.formats import layout
from foxing.document.formats.alto.reader import AltoReader
from foxing.document.formats.alto.writer import NAMESPACE, SCHEMA, add_entity_tag, add_processing
from foxing.document.formats.markup import SCHEMA_LOCATION, Element, add, serialize
from foxing.v1.item_pb2 import Item

_NO_NAMESPACE_LOCATION = SCHEMA_LOCATION.replace("schemaL", "noNamespaceSchemaL")
_SECTIONS = ("Description", "Styles", "Tags", "ReadingOrder", "Layout")


def enrich(original: Element, item: Item) -> bytes | None:
    """As ALTO 4, the version that has both. None if the entities lie on some other text."""
    root = _as_version_4(original)
    taken = set(root.xpath("//@ID", smart_strings=False))

    def unused(prefix: str) -> Iterator[str]:
        return (name for number in count(1) if (name := f"{prefix}{number}") not in taken)

    description = _section(root, "Description")
    if description.find("{*}MeasurementUnit") is None:
        description.insert(0, add(description, "MeasurementUnit", "pixel"))
    for identifier, step in zip(unused("processing"), item.provenance, strict=False):
        add_processing(description, identifier, step)

    if not item.document.entities:
        return serialize(root, indent=False)
    reader = AltoReader(root, None)
    if reader.document.text != item.document.text:
        return None
    tagged = {(entity.start, entity.end, entity.type) for entity in reader.document.entities}
    entities = [e for e in item.document.entities if (e.start, e.end, e.type) not in tagged]
    if entities:
        tags, names = _section(root, "Tags"), []
        for identifier, entity in zip(unused("entity"), entities, strict=False):
            add_entity_tag(tags, identifier, entity)
            names.append(identifier)
        index = layout.EntityIndex(entities)
        for string, word in reader.strings:
            if new := [names[number - 1] for number in index.within(word.start, word.end)]:
                string.set("TAGREFS", " ".join([*string.get("TAGREFS", "").split(), *new]))
    return serialize(root, indent=False)


def _as_version_4(original: Element) -> Element:
    old = original.tag.removesuffix("alto")
    if old == f"{{{NAMESPACE}}}":
        return original
    attributes = {**original.attrib, SCHEMA_LOCATION: SCHEMA}
    attributes.pop(_NO_NAMESPACE_LOCATION, None)
    if "SCHEMAVERSION" in attributes:
        attributes["SCHEMAVERSION"] = "4.3"
    root = etree.Element(f"{{{NAMESPACE}}}alto", attributes, {**original.nsmap, None: NAMESPACE})
    root.text = original.text
    root.extend(original)
    for element in root.iterdescendants(f"{old or '{}'}*"):
        element.tag = f"{{{NAMESPACE}}}{element.tag.removeprefix(old)}"
    etree.cleanup_namespaces(root, keep_ns_prefixes=list(filter(None, original.nsmap)))
    for comment in reversed(list(original.itersiblings(preceding=True))):
        root.addprevious(copy.copy(comment))
    for comment in reversed(list(original.itersiblings())):
        root.addnext(copy.copy(comment))
    return root


def _section(root: Element, name: str) -> Element:
    """Made if it is missing, where the schema wants it."""
    if (section := root.find(f"{{*}}{name}")) is None:
        section = add(root, name)
        later = (f"{{*}}{other}" for other in _SECTIONS[_SECTIONS.index(name) + 1 :])
        if (following := next(root.iterchildren(*later), None)) is not None:
            following.addprevious(section)
    return section
