"""Between a text and a sequence tagger: words in, and mentions out of their tags."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from foxing.extract.extractor import Mention

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"(?V1)[\w--[{_IDEOGRAPH}]]+|(?!\s)\X")
_OPENS, _CLOSES = frozenset("BSU"), frozenset("ESUL")
_TYPE_NAMES = {"PERS": "PER", "PERSON": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG"}


class TaggedWord(NamedTuple):
    start: int
    end: int
    tag: str
    confidence: float


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def mentions_of(words: Iterable[TaggedWord]) -> Iterator[Mention]:
    """From IO, IOB1, IOB2, IOBES or BILOU tags. A mention is as sure as its least sure word."""
    current: Mention | None = None
    for start, end, tag, confidence in words:
        position, kind = (tag[0], tag[2:]) if tag[1:2] in ("-", "_") else ("I", tag)
        kind = _TYPE_NAMES.get(kind.upper(), kind.upper())
        if current and (position in _OPENS or kind != current.type):
            yield current
            current = None
        if kind == "O":
            continue
        if current:
            start, confidence = current.start, min(confidence, current.confidence or 0)
        current = Mention(start, end, kind, confidence)
        if position in _CLOSES:
            yield current
            current = None
    if current:
        yield current
