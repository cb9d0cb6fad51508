"""A document's events as spans that a tagger can learn."""

from foxing.document.events import occurrences, trigger_of
from foxing.extract.events.folder import ROLE_MARK
from foxing.v1.document_pb2 import Document


def as_mentions(document: Document) -> Document:
    """Triggers take their event's type.

    An event without one has each occurrence of its arguments tagged, as Boros et al. did to DAnIEL.
    """
    marked = Document(text=document.text)
    for event in document.events:
        if trigger := trigger_of(event):
            marked.entities.add(start=trigger.start, end=trigger.end, type=event.type)
            continue
        for argument in (each for each in event.arguments if each.text):
            for match in occurrences(argument.text, marked.text):
                kind = f"{event.type}{ROLE_MARK}{argument.role}"
                marked.entities.add(start=match.start(), end=match.end(), type=kind)
    return marked


def types_of(documents: list[Document]) -> list[str]:
    """In the order that a model's description wants: an event's first role comes first."""
    types: dict[str, None] = {}
    for event in (event for document in documents for event in document.events):
        roles = [f"{event.type}{ROLE_MARK}{argument.role}" for argument in event.arguments]
        types |= dict.fromkeys([event.type] if trigger_of(event) else roles)
    return list(types)
