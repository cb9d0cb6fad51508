"""The detector contract: one class behind an entry point in `foxing.detectors`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol


class Text(NamedTuple):
    """A whole document, of any length, with its hyphenated words joined."""

    content: str
    #: An ISO 639 code, or "" if it is unknown.
    language: str
    #: Where each paragraph starts. The first starts at 0.
    paragraphs: Sequence[int] = (0,)
    #: Where each article starts, if the layout has headings. The first starts at 0.
    articles: Sequence[int] = (0,)
    #: The spans of the places that were found as entities.
    places: Sequence[tuple[int, int]] = ()


class Part(NamedTuple):
    """An argument of an event."""

    #: "trigger", or a role such as "location".
    role: str
    #: Offsets into the text's content. Both are 0 for what the text does not state.
    start: int
    end: int
    #: Its standard form.
    value: str = ""


class Finding(NamedTuple):
    type: str
    parts: Sequence[Part]
    confidence: float | None = None


class Detector(Protocol):
    """Built as an engine is: once in each worker, from an instance of its nested `Options`."""

    #: The detector's version and the name of its model or pack, as results record them.
    version: str
    model: str

    def find(self, text: Text) -> Iterable[Finding]: ...
