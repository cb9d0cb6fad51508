"""A document as detectors see it."""

import re
from bisect import bisect_left

from foxing.document.reading import ReadingText
from foxing.extract.events.detector import Text
from foxing.v1.document_pb2 import Document

_BLANK_LINES, _LINE_END = re.compile(r"(?<=\S)[^\S\n]*\n\s*\n\s*"), re.compile(r"\n")
_HEADINGS = frozenset({"heading", "title", "headline", "head"})
# No printed line is this long, so a text with such lines has a paragraph on each.
_LONGEST_LINE = 200


def text_of(document: Document, reading: ReadingText) -> Text:
    content = reading.text

    def offset(printed: int) -> int:
        """In the reading text."""
        offsets = range(len(content))
        return bisect_left(offsets, printed, key=lambda at: reading.printed_span(at, at)[0])

    regions = [region for region in document.regions if region.lines]
    starts = [offset(region.lines[0].start) for region in regions]
    if len(regions) < 2:
        starts = [match.end() for match in _BLANK_LINES.finditer(content)]
        if not starts and max(map(len, content.split("\n"))) > _LONGEST_LINE:
            starts = [match.end() for match in _LINE_END.finditer(content)]
    headed = [region.role.lower() in _HEADINGS for region in regions]
    articles = [starts[at] for at in range(1, len(regions)) if headed[at] and not headed[at - 1]]
    places = [(offset(e.start), offset(e.end)) for e in document.entities if e.type == "LOC"]
    return Text(content, document.language, sorted({0, *starts}), sorted({0, *articles}), places)
