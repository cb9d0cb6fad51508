"""A run's events: all of them as events.csv, and the first for the report."""

from collections.abc import Iterator
from typing import NamedTuple

from foxing.report.annotations import ArgumentRecord
from foxing.report.records import Record

MOST_EVENTS = 5000
COLUMNS = ("item", "date", "event", "type", "confidence", "role", "text", "value", "start", "end")

_NO_ARGUMENT = ArgumentRecord("", "", None, None, None, [])


class ListedEvent(NamedTuple):
    page: str
    date: str | None
    type: str
    #: Each is a role, a text and a value.
    arguments: list[tuple[str, str, str | None]]


def listed_events(record: Record) -> Iterator[ListedEvent]:
    for event in record.events:
        arguments = [(each.role, each.text, each.value) for each in event.arguments]
        yield ListedEvent(record.name, record.date, event.type, arguments)


def event_rows(record: Record) -> Iterator[tuple[object, ...]]:
    """A row for each argument. An item's events are numbered from 1."""
    for number, event in enumerate(record.events, 1):
        for each in event.arguments or [_NO_ARGUMENT]:
            yield (
                *(record.name, record.date, number, event.type, event.confidence),
                *(each.role, each.text, each.value, each.start, each.end),
            )
