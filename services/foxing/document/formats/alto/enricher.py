"""Adds what Foxing found to a library's own ALTO, and keeps all that was in it."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice

from lxml import etree

from foxing.document.formats import layout
from foxing.document.formats.alto.corrected import correct_strings
from foxing.document.formats.alto.reader import AltoReader
from foxing.document.formats.alto.writer import (
    NAMESPACE,
    SCHEMA,
    accuracy_of,
    add_entity_tag,
    add_link,
    add_processing,
)
from foxing.document.formats.markup import SCHEMA_LOCATION, Element, add, serialize
from foxing.document.formats.mentions import NIL, answer
from foxing.v1.document_pb2 import Entity
from foxing.v1.item_pb2 import Item

_NO_NAMESPACE_LOCATION = SCHEMA_LOCATION.replace("schemaL", "noNamespaceSchemaL")
_SECTIONS = ("Description", "Styles", "Tags", "ReadingOrder", "Layout")


def enrich(original: Element, item: Item) -> bytes | None:
    """As ALTO 4, the version that has all of it. None if the item has some other text."""
    root, document = _as_version_4(original), item.document
    taken = set(root.xpath("//@ID", smart_strings=False))

    def unused(prefix: str) -> Iterator[str]:
        return (name for number in count(1) if (name := f"{prefix}{number}") not in taken)

    description = _section(root, "Description")
    if description.find("{*}MeasurementUnit") is None:
        description.insert(0, add(description, "MeasurementUnit", "pixel"))
    for identifier, step in zip(unused("processing"), item.provenance, strict=False):
        add_processing(description, identifier, step)
    if accuracy := accuracy_of(item):
        for page in root.iter("{*}Page"):
            page.set("ACCURACY", page.get("ACCURACY", accuracy))

    if document.entities or document.corrections:
        if document.corrections:
            correct_strings(AltoReader(root, None), document)
        reader = AltoReader(root, None)
        if reader.document.text != document.text:
            return None
        _add_tags(root, reader, _untagged(reader, document.entities), unused("entity"))
    return serialize(root, indent=False)


def _untagged(reader: AltoReader, entities: Iterable[Entity]) -> list[Entity]:
    """Those that need a tag. One of the library's takes a link if it has none, and one mention."""
    uses = Counter(tag for tag, _ in reader.tags)
    tagged = {mention[:3]: (tag, mention.link) for tag, mention in reader.tags}
    left = []
    for entity in entities:
        tag, theirs = tagged.get((entity.start, entity.end, entity.type), (None, None))
        ours = answer(entity)
        if tag is None:
            left.append(entity)
        elif ours is None or ours.id == NIL or (theirs and theirs.id == ours.id):
            continue
        elif theirs is None and uses[tag] == 1 and not len(tag):
            add_link(tag, ours)
        else:
            left.append(entity)
    return left


def _add_tags(
    root: Element, reader: AltoReader, entities: list[Entity], identifiers: Iterator[str]
) -> None:
    if not entities:
        return
    tags, names = _section(root, "Tags"), list(islice(identifiers, len(entities)))
    for name, entity in zip(names, entities, strict=True):
        add_entity_tag(tags, name, entity)
    index = layout.EntityIndex(entities)
    for string, word in reader.strings:
        if new := [names[number - 1] for number in index.within(word.start, word.end)]:
            string.set("TAGREFS", " ".join([*string.get("TAGREFS", "").split(), *new]))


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
