"""Between a text and a sequence tagger: words in, and mentions out of their tags."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from foxing.document.tags import chunks_of, common_type
from foxing.extract.extractor import Mention

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"(?V1)[\w--[{_IDEOGRAPH}]]+|(?!\s)\X")


class TaggedWord(NamedTuple):
    start: int
    end: int
    tag: str
    confidence: float


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def mentions_of(tagged: Iterable[TaggedWord]) -> Iterator[Mention]:
    """A mention is as sure as its least sure word."""
    words = list(tagged)
    for first, last, kind in chunks_of(word.tag for word in words):
        confidence = min(word.confidence for word in words[first:last])
        yield Mention(words[first].start, words[last - 1].end, common_type(kind), confidence)
