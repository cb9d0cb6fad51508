"""Between a text and a sequence tagger: words in, and mentions out of their tags."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from foxing.document.tags import chunks_of, common_type
from foxing.extract.extractor import PARAGRAPH_END, Mention

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"(?V1)[\w--[{_IDEOGRAPH}]]+|(?!\s)\X")
#: Against the lines around it, the most that a paragraph's last line or a heading is long.
SHORT_LINE = 0.7
_LONGEST_PRINTED_LINE = 120


class TaggedWord(NamedTuple):
    start: int
    end: int
    tag: str
    confidence: float


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def with_stops(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Adds an empty span where a paragraph ends without a stop, as headings do and OCR often."""
    longest = max(map(len, text.split("\n")))
    # A double-spaced text has a blank line after its full lines too.
    full = SHORT_LINE * longest if longest <= _LONGEST_PRINTED_LINE else math.inf

    def ends_paragraph(end: int, gap: str) -> bool:
        return PARAGRAPH_END in gap or (
            gap.count("\n") > 1 and end - text.rfind("\n", 0, end) <= full
        )

    stopped = spans[:1]
    for (_, end), following in itertools.pairwise(spans):
        start = following[0]
        unstopped = text[end - 1] not in ".!?" and not text[start].islower()
        if unstopped and ends_paragraph(end, text[end:start]):
            stopped.append((end, end))
        stopped.append(following)
    return stopped


def mentions_of(tagged: Iterable[TaggedWord]) -> Iterator[Mention]:
    """A mention is as sure as its least sure word."""
    words = list(tagged)
    for first, last, kind in chunks_of(word.tag for word in words):
        confidence = min(word.confidence for word in words[first:last])
        yield Mention(words[first].start, words[last - 1].end, common_type(kind), confidence)
