"""A document as the writers walk it: pages of regions of lines of tokens, even for plain text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from foxing.document.builder import enclosing
from foxing.v1.document_pb2 import Box, Document, Entity, Event, Line, Page, Region, Word
from foxing.v1.item_pb2 import Item, Provenance

_TOKEN = re.compile(r"\S+")
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*+\S.*\n?)+", re.MULTILINE)
_LINE = re.compile(r"\S(?:.*\S)?")


class Token(NamedTuple):
    """What stands between two spaces."""

    text: str
    start: int
    end: int
    box: Box | None
    confidence: float | None


def pages(document: Document) -> list[tuple[Page, list[Region]]]:
    """At least one page. Plain text has a region for each paragraph."""
    regions: Sequence[Region] = document.regions or _paragraphs(document.text)
    count = max(len(document.pages), *(region.page + 1 for region in regions), 1)
    sizes = [*document.pages, *[Page()] * (count - len(document.pages))]
    found: list[tuple[Page, list[Region]]] = [(page, []) for page in sizes]
    for region in regions:
        found[region.page][1].append(region)
    return found


def _paragraphs(text: str) -> list[Region]:
    return [
        Region(
            lines=[
                Line(start=line.start(), end=line.end())
                for line in _LINE.finditer(text, *paragraph.span())
            ]
        )
        for paragraph in _PARAGRAPH.finditer(text)
    ]


def tokens(text: str, line: Line) -> Iterator[Token]:
    """A token has a box only where the source gave it one: none is made up from its line's."""
    words = list(line.words)
    index = 0
    for match in _TOKEN.finditer(text, line.start, line.end):
        start, end = match.span()
        inside = []
        while index < len(words) and words[index].end <= end:
            if words[index].start >= start:
                inside.append(words[index])
            index += 1
        if len(inside) == 1:
            yield Token(match[0], start, end, box_or_none(inside[0]), confidence_or_none(inside[0]))
            continue
        box = enclosing(word.box for word in inside if word.HasField("box"))
        confidences = [word.confidence for word in inside if word.HasField("confidence")]
        yield Token(match[0], start, end, box, min(confidences, default=None))


def box_or_none(part: Region | Line | Word) -> Box | None:
    return part.box if part.HasField("box") else None


def confidence_or_none(part: Line | Word | Entity | Event) -> float | None:
    return part.confidence if part.HasField("confidence") else None


class EntityIndex:
    """Finds the entities that overlap a span, by their numbers from 1."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._entities = entities
        self._spans = sorted((e.start, e.end, number) for number, e in enumerate(entities, 1))
        self._reach = list(accumulate((end for _, end, _ in self._spans), max))

    def __getitem__(self, number: int) -> Entity:
        return self._entities[number - 1]

    def within(self, start: int, end: int) -> list[int]:
        found = []
        for index in range(bisect_right(self._reach, start), len(self._spans)):
            entity_start, entity_end, number = self._spans[index]
            if entity_start >= end:
                break
            if entity_end > start:
                found.append(number)
        return found


def image_name(item: Item) -> str:
    """The scan's file name, or nothing where the item came without one."""
    if item.facsimile.file_name:
        return item.facsimile.file_name
    return item.source.file_name if item.HasField("scan") else ""


def facts(item: Item) -> dict[str, str]:
    """What is known of the item as a whole, for formats with free fields in their header."""
    estimate = f"{item.estimated_cer:.4f}" if item.HasField("estimated_cer") else ""
    known = {"date": item.document.date, "estimated-cer": estimate}
    return {name: value for name, value in known.items() if value}


def settings_of(step: Provenance) -> str:
    settings = {"model": step.model, **dict(sorted(step.settings.items()))}
    if step.HasField("seed"):
        settings["seed"] = str(step.seed)
    return "; ".join(f"{name}={value}" for name, value in settings.items() if value)


def describe(step: Provenance) -> str:
    return " ".join(filter(None, (f"{step.stage}:", step.component, step.version)))


def describe_fully(step: Provenance) -> str:
    return "; ".join(filter(None, (describe(step), settings_of(step))))
