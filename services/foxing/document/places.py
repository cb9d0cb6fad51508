"""Traces spans of a document's text to boxes on its pages."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from foxing.document.builder import enclosing
from foxing.v1.document_pb2 import Box, Document, Line, Place, Word


class Places:
    """Built once for a document, then called for each span."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._lines = [(region.page, line) for region in document.regions for line in region.lines]
        self._ends = [line.end for _, line in self._lines]
        self._parts: dict[int, list[Word | Line]] = {}

    def __call__(self, start: int, end: int) -> list[Place]:
        """One place for each printed line that the span touches and that has a box."""
        found = []
        for index in range(bisect_right(self._ends, start), len(self._lines)):
            page, line = self._lines[index]
            if line.start >= end:
                break
            if (parts := self._parts.get(index)) is None:
                parts = self._parts[index] = _boxed_parts(line)
            first = bisect_right(parts, start, key=attrgetter("end"))
            touched = parts[first : bisect_left(parts, end, key=attrgetter("start"))]
            if box := enclosing(self._share(part, start, end) for part in touched):
                found.append(Place(page=page, box=box))
        return found

    def _share(self, part: Word | Line, start: int, end: int) -> Box:
        """A word's whole box. Where one box holds several words, a share by count of characters."""
        box = part.box
        if " " not in self._text[part.start : part.end]:
            return box
        step = (box.right - box.left) / (part.end - part.start)
        return Box(
            left=box.left + round(step * max(start - part.start, 0)),
            top=box.top,
            right=box.right - round(step * max(part.end - end, 0)),
            bottom=box.bottom,
        )


def _boxed_parts(line: Line) -> list[Word | Line]:
    words: list[Word | Line] = [word for word in line.words if word.HasField("box")]
    return words or ([line] if line.HasField("box") else [])
