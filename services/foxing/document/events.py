"""The two kinds of event: those that a trigger marks, and those that a document reports."""

import re
from collections.abc import Iterator

from foxing.document.places import Places
from foxing.document.reading import as_read
from foxing.v1.document_pb2 import Argument, Document, Event

TRIGGER = "trigger"


def trigger_of(event: Event) -> Argument | None:
    return next((argument for argument in event.arguments if argument.role == TRIGGER), None)


def occurrences(label: str, text: str) -> Iterator[re.Match[str]]:
    """Of a label that has no span, in any case, and as the beginning of an inflected word too."""
    return re.finditer(rf"(?<![a-z\d]){re.escape(label)}(?!\d)", text, re.IGNORECASE)


class Arguments:
    """Built once for a document, then called for each span of its text."""

    def __init__(self, document: Document) -> None:
        self._text, self._places = document.text, Places(document)

    def __call__(self, role: str, start: int, end: int, value: str = "") -> Argument:
        text, places = as_read(self._text[start:end]), self._places(start, end)
        return Argument(role=role, start=start, end=end, text=text, value=value, places=places)
