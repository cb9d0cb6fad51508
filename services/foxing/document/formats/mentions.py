"""Entities as files mark them."""

from collections.abc import Iterable

from foxing.document.places import Places
from foxing.document.reading import as_read
from foxing.v1.document_pb2 import Document


def add_entities(document: Document, mentions: Iterable[tuple[int, int, str]]) -> None:
    """Each mention is a start, an end and a type."""
    if not (ordered := sorted(mentions)):
        return
    text, places = document.text, Places(document)
    for start, end, kind in ordered:
        printed = text[start:end]
        if mention := as_read(printed):
            start += len(printed) - len(printed.lstrip())
            end = start + len(printed.strip())
            document.entities.add(
                start=start, end=end, type=kind, text=mention, places=places(start, end)
            )
