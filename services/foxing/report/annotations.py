"""What was found in a text or changed in it, as items.jsonl and the report hold it."""

from collections.abc import Iterable

import msgspec

from foxing.v1.document_pb2 import (
    Argument,
    Correction,
    Document,
    Entity,
    Event,
    Line,
    Link,
    Place,
    Word,
)

#: A 32-bit confidence would otherwise be written with 17 digits.
CONFIDENCE_DIGITS = 4


class PlacedBox(msgspec.Struct):
    page: int
    left: int
    top: int
    right: int
    bottom: int


class LinkRecord(msgspec.Struct):
    id: str
    label: str | None
    uri: str | None
    confidence: float | None


class EntityRecord(msgspec.Struct):
    type: str
    text: str
    start: int
    end: int
    confidence: float | None
    boxes: list[PlacedBox]
    link: LinkRecord | None
    other_links: list[LinkRecord]


class ArgumentRecord(msgspec.Struct):
    role: str
    text: str
    value: str | None
    #: Both are None for what the text does not state.
    start: int | None
    end: int | None
    boxes: list[PlacedBox]


class EventRecord(msgspec.Struct):
    type: str
    confidence: float | None
    arguments: list[ArgumentRecord]


class CorrectionRecord(msgspec.Struct):
    start: int
    end: int
    original: str
    corrected: str
    confidence: float | None


def confidence_of(part: Word | Line | Entity | Link | Event | Correction) -> float | None:
    return round(part.confidence, CONFIDENCE_DIGITS) if part.HasField("confidence") else None


def entities_of(document: Document) -> list[EntityRecord]:
    return [_entity(entity) for entity in document.entities]


def events_of(document: Document) -> list[EventRecord]:
    return [
        EventRecord(event.type, confidence_of(event), [_argument(a) for a in event.arguments])
        for event in document.events
    ]


def corrections_of(document: Document) -> list[CorrectionRecord]:
    text = document.text
    return [
        CorrectionRecord(c.start, c.end, c.original, text[c.start : c.end], confidence_of(c))
        for c in document.corrections
    ]


def _entity(entity: Entity) -> EntityRecord:
    links = [
        LinkRecord(link.id, link.label or None, link.uri or None, confidence_of(link))
        for link in entity.links
    ]
    return EntityRecord(
        type=entity.type,
        text=entity.text,
        start=entity.start,
        end=entity.end,
        confidence=confidence_of(entity),
        boxes=_boxes(entity.places),
        link=links[0] if links else None,
        other_links=links[1:],
    )


def _argument(argument: Argument) -> ArgumentRecord:
    start, end = (argument.start, argument.end) if argument.end else (None, None)
    return ArgumentRecord(
        argument.role, argument.text, argument.value or None, start, end, _boxes(argument.places)
    )


def _boxes(places: Iterable[Place]) -> list[PlacedBox]:
    return [PlacedBox(p.page, p.box.left, p.box.top, p.box.right, p.box.bottom) for p in places]
