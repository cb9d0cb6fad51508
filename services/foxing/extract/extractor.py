"""The extractor contract: one class behind an entry point in `foxing.extractors`."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

#: Stands for the line end after a heading or a paragraph, where the page's layout shows one.
PARAGRAPH_END = "\u2029"


class Mention(NamedTuple):
    #: Offsets into the text that was given; the end is exclusive.
    start: int
    end: int
    type: str
    confidence: float | None = None


class Extractor(Protocol):
    """Built as an engine is: once in each worker, from an instance of its nested `Options`.

    If it has `scripts`, such as `["Latin"]`, text in any other is reported.
    """

    #: The extractor's version and the model's name, as results record them.
    version: str
    model: str

    def find(self, text: str, language: str) -> Iterable[Mention]:
        """The entities of a whole document, of any length, whose hyphenated words are joined."""
