"""The reading text: the printed text with its hyphenated words joined.

One rule serves every source. A hyphen that follows a letter and ends a line joins that line to a
letter that begins the next. The hyphen goes (`har-` `bour`), unless a capital follows a small
letter (`Saint-` `Malo`). Soft hyphens always go, and all other line ends stay.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import combining

SOFT_HYPHEN = "\u00ad"
#: What print, transcribers and engines put at a break. Fraktur's double hyphen is often read as =.
HYPHENS = "-\u2010\u2011\u2e17¬="

_CANDIDATE = re.compile(rf"[{HYPHENS}{SOFT_HYPHEN}][ \t]*\n[ \t]*|{SOFT_HYPHEN}")


class Break(NamedTuple):
    """The printed text from start to end reads as `replacement`: a hyphen, or nothing."""

    start: int
    end: int
    replacement: str


def breaks(printed: str) -> Iterator[Break]:
    for match in _CANDIDATE.finditer(printed):
        start, end = match.span()
        before, after = _base_before(printed, start), printed[end : end + 1]
        if "\n" in match[0] and before.isalpha() and after.isalpha():
            yield Break(start, end, "-" if before.islower() and after.isupper() else "")
        elif printed[start] == SOFT_HYPHEN:
            yield Break(start, start + 1, "")


def _base_before(text: str, offset: int) -> str:
    while offset and combining(text[offset - 1]):
        offset -= 1
    return text[offset - 1] if offset else ""


class ReadingText:
    """`text` is the reading text of a printed text, such as `Document.text`."""

    def __init__(self, printed: str) -> None:
        pieces = []
        # Where each unbroken stretch begins in the two texts.
        self._printed_starts = [0]
        self._starts = [0]
        for start, end, replacement in breaks(printed):
            pieces.append(printed[self._printed_starts[-1] : start] + replacement)
            self._printed_starts.append(end)
            self._starts.append(self._starts[-1] + len(pieces[-1]))
        pieces.append(printed[self._printed_starts[-1] :])
        self.text = "".join(pieces)

    def printed_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the reading text lies in the printed one, with all its fragments."""
        first = self._printed_offset(start)
        return first, self._printed_offset(end - 1) + 1 if end > start else first

    def _printed_offset(self, offset: int) -> int:
        stretch = bisect_right(self._starts, offset) - 1
        return self._printed_starts[stretch] + offset - self._starts[stretch]


def as_read(printed: str) -> str:
    """A mention or a phrase on one line, its hyphenated words joined."""
    return " ".join(ReadingText(printed).text.split())
