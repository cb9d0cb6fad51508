"""Puts a newspaper's articles together from their blocks, across columns and pages."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from foxing.document.alignments import uncovered
from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats import layout, read_document
from foxing.document.formats.markup import parse
from foxing.document.formats.mets import Area
from foxing.errors import BadItem
from foxing.ingest.packages import Package
from foxing.v1.document_pb2 import Document, Line, Region, Word

#: The name of what lies in no article, such as the masthead.
REST = "rest"

_Part = tuple[int, int, int]  # a page's number from 0, and a span of its text


class PageText:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.document = read_document(file, path.name)
        regions = [region for _, regions in layout.pages(self.document) for region in regions]
        self._lines = [(region, line) for region in regions for line in region.lines]
        self._spans: dict[str, tuple[int, int]] = {}
        for region, line in self._lines:
            self._spans[region.source_id] = region.lines[0].start, line.end
            parts: list[Line | Word] = [line, *line.words]
            self._spans.update((part.source_id, (part.start, part.end)) for part in parts)
        self._spans.pop("", None)
        if b"ComposedBlock" in (data := path.read_bytes()):
            for block in parse(data).iter("{*}ComposedBlock"):
                inside = (self._spans.get(e.get("ID")) for e in block.iter("{*}TextBlock"))
                if spans := list(filter(None, inside)):
                    self._spans[block.get("ID")] = min(spans)[0], max(spans)[1]

    def span(self, area: Area) -> tuple[int, int] | None:
        """None for an area without text, such as a picture."""
        if not area.begin:
            return 0, len(self.document.text)
        if first := self._spans.get(area.begin):
            return first[0], self._spans.get(area.end, first)[1]
        return None

    def lines_within(self, start: int, end: int) -> Iterator[tuple[Region, Line]]:
        first = bisect_right(self._lines, start, key=lambda pair: pair[1].end)
        for index in range(first, len(self._lines)):
            if self._lines[index][1].start >= end:
                return
            yield self._lines[index]


def read_page(path: Path | None) -> PageText | None:
    """None for a page without readable text. It stays an item, which then reports why."""
    try:
        return PageText(path) if path else None
    except (BadItem, OSError):
        return None


def articles_of(
    package: Package, pages: Sequence[PageText | None]
) -> Iterator[tuple[str, Document]]:
    """Each with its name, then the rest, so that no text is lost. Nothing if there are none."""
    numbers = {page.path: number for number, page in enumerate(pages) if page}
    number_of = {
        file: numbers[path]
        for file in package.mets.files.values()
        if (path := package.find(file)) in numbers
    }
    used: list[_Part] = []
    for identifier, areas in package.mets.articles():
        parts = []
        for area in areas:
            number = number_of.get(area.file)
            if number is not None and (page := pages[number]) and (span := page.span(area)):
                parts.append((number, *span))
        if parts:
            used += parts
            yield re.sub(r"[^\w-]", "_", identifier), _joined(pages, parts)
    rest = [
        (number, *gap)
        for number, page in enumerate(pages)
        if page
        for gap in uncovered((p[1:] for p in used if p[0] == number), len(page.document.text))
    ]
    if used and (document := _joined(pages, rest)).text:
        yield REST, document


def _joined(pages: Sequence[PageText | None], parts: list[_Part]) -> Document:
    builder = DocumentBuilder()
    for page in pages:
        sizes = page.document.pages if page else []
        builder.add_page(*((sizes[0].width, sizes[0].height) if sizes else ()))
    for number, start, end in parts:
        page = pages[number]
        assert page
        text, current = page.document.text, None
        for region, line in page.lines_within(start, end):
            if region is not current:
                current = region
                builder.add_region(role=region.role).page = number
            words = [
                WordText(text[w.start : w.end], layout.box_or_none(w), layout.confidence_or_none(w))
                for w in line.words
                if start <= w.start < end
            ]
            whole = start <= line.start and line.end <= end
            bare = text[max(line.start, start) : min(line.end, end)].strip()
            builder.add_line(words or bare, layout.box_or_none(line) if whole else None)
    return builder.build()
