"""Between a text and a sequence tagger: words in, and mentions out of their tags."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from foxing.document.tags import chunks_of, common_type
from foxing.extract.extractor import PARAGRAPH_END, Mention

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"(?V1)[\w--[{_IDEOGRAPH}]]+|(?!\s)\X")
_PARAGRAPH_END = regex.compile(rf"\n[^\n]*\n|{PARAGRAPH_END}")


class TaggedWord(NamedTuple):
    start: int
    end: int
    tag: str
    confidence: float


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def with_stops(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Adds an empty span where a paragraph ends without a stop, as headings do and OCR often."""
    stopped = spans[:1]
    for (_, end), following in itertools.pairwise(spans):
        start = following[0]
        ends_paragraph = start - end and _PARAGRAPH_END.search(text, end, start)
        if ends_paragraph and text[end - 1] not in ".!?" and not text[start].islower():
            stopped.append((end, end))
        stopped.append(following)
    return stopped


def mentions_of(tagged: Iterable[TaggedWord]) -> Iterator[Mention]:
    """A mention is as sure as its least sure word."""
    words = list(tagged)
    for first, last, kind in chunks_of(word.tag for word in words):
        confidence = min(word.confidence for word in words[first:last])
        yield Mention(words[first].start, words[last - 1].end, common_type(kind), confidence)
