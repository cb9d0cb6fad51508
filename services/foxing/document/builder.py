"""Builds a document line by line, keeping its text and its spans in step."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from foxing.v1.document_pb2 import Box, Document, Line, Region


class WordText(NamedTuple):
    text: str
    box: Box | None = None
    confidence: float | None = None
    source_id: str = ""
    # False where the script or the source puts no space before the word.
    spaced: bool = True


def enclosing(boxes: Iterable[Box]) -> Box | None:
    """The smallest box that holds all of `boxes`, or None if there are none."""
    boxes = list(boxes)
    if not boxes:
        return None
    return Box(
        left=min(box.left for box in boxes),
        top=min(box.top for box in boxes),
        right=max(box.right for box in boxes),
        bottom=max(box.bottom for box in boxes),
    )


class DocumentBuilder:
    """Add pages, regions and lines in reading order, then call `build` once.

    A line or region with no box of its own gets the one around its parts. Empty words, lines and
    regions are left out.
    """

    def __init__(self) -> None:
        self._document = Document()
        self._lines: list[str] = []
        self._length = 0

    def add_page(self, width: int = 0, height: int = 0) -> None:
        self._document.pages.add(width=width, height=height)

    def add_region(self, box: Box | None = None, role: str = "", source_id: str = "") -> Region:
        regions = self._document.regions
        if regions and not regions[-1].lines:
            del regions[-1]
        page = max(len(self._document.pages) - 1, 0)
        return regions.add(box=box, role=role, page=page, source_id=source_id)

    def add_line(self, content: str | Sequence[WordText], box: Box | None = None) -> Line | None:
        """Add a line from its words, or from its text alone. The caller may set more on it."""
        line = Line(start=self._length, box=box)
        text = content if isinstance(content, str) else _join_words(content, line)
        if not text.strip():
            return None
        line.end = line.start + len(text)
        self._lines.append(text)
        self._length = line.end + 1
        if not self._document.regions:
            self.add_region()
        lines = self._document.regions[-1].lines
        lines.append(line)
        return lines[-1]

    def warn(self, message: str) -> None:
        self._document.warnings.append(message)

    def build(self) -> Document:
        document = self._document
        if document.regions and not document.regions[-1].lines:
            del document.regions[-1]
        for region in document.regions:
            for line in region.lines:
                _enclose(line, (word.box for word in line.words if word.HasField("box")))
            _enclose(region, (line.box for line in region.lines if line.HasField("box")))
        document.text = "\n".join(self._lines)
        return document


def _join_words(words: Sequence[WordText], line: Line) -> str:
    text = ""
    for word in words:
        if not word.text:
            continue
        if text and word.spaced:
            text += " "
        start = line.start + len(text)
        text += word.text
        line.words.add(
            start=start,
            end=start + len(word.text),
            box=word.box,
            confidence=word.confidence,
            source_id=word.source_id,
        )
    return text


def _enclose(whole: Line | Region, parts: Iterable[Box]) -> None:
    if not whole.HasField("box") and (box := enclosing(parts)) is not None:
        whole.box.CopyFrom(box)
