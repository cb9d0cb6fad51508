"""Annotated documents as short runs of tagged words, which is what models learn from."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from foxing.document.reading import ReadingText
from foxing.document.tags import OUTSIDE, Chunk, split_tag, tags_of
from foxing.extract.tagging import word_spans
from foxing.extract.trained.spelling import modern
from foxing.v1.document_pb2 import Document

PASSAGE_WORDS = 48
#: The tag of a word that its corpus cannot be trusted on. Any answer there is right.
UNSURE = "?"


class Passage(NamedTuple):
    words: list[str]
    #: IOB2, or UNSURE.
    tags: list[str]
    #: The number of its corpus.
    source: int = 0


Change = Callable[[Passage, random.Random], Passage]


class Variation(NamedTuple):
    """How a passage differs each time that training sees it."""

    reword: Change | None = None
    misread: Change | None = None
    #: The chance of each misreading.
    chances: Mapping[tuple[str, str], float] | None = None

    def apply(self, passage: Passage, chance: random.Random) -> Passage:
        for change in filter(None, (self.reword, self.misread)):
            passage = change(passage, chance)
        return passage


def tagged_words(document: Document, source: int = 0) -> Passage:
    """The whole document, split into words exactly as an extractor will split it."""
    reading = ReadingText(document.text)
    spans = word_spans(reading.text)
    printed = [reading.printed_span(*span) for span in spans]
    starts, ends = [start for start, _ in printed], [end for _, end in printed]
    chunks: list[Chunk] = []
    # Of nested mentions, the outer one.
    for entity in sorted(document.entities, key=lambda entity: (entity.start, -entity.end)):
        first, last = bisect_right(ends, entity.start), bisect_left(starts, entity.end)
        if chunks and first < chunks[-1].end:
            # A corpus may begin a new mention in the second half of a hyphenated word.
            if entity.type == chunks[-1].type:
                chunks[-1] = chunks[-1]._replace(end=max(last, chunks[-1].end))
        elif first < last:
            chunks.append(Chunk(first, last, entity.type))
    words = [modern(reading.text[start:end]) for start, end in spans]
    return Passage(words, tags_of(chunks, len(words)), source)


def cut(text: Passage, length: int = PASSAGE_WORDS) -> Iterator[Passage]:
    """No cut falls inside a mention, unless the mention is longer than a passage."""
    start = 0
    while start < len(text.words):
        end = min(start + length, len(text.words))
        free = (at for at in range(end, start, -1) if not _continues(text.tags, at))
        end = next(free, end)
        tags = text.tags[start:end]
        if _continues(tags, 0):
            tags[0] = f"B{tags[0][1:]}"
        yield Passage(text.words[start:end], tags, text.source)
        start = end


def _continues(tags: list[str], at: int) -> bool:
    return at < len(tags) and tags[at].startswith("I-")


def tag_set(passages: Iterable[Passage]) -> list[str]:
    tags = {tag for passage in passages for tag in passage.tags} - {UNSURE, OUTSIDE}
    types = sorted({split_tag(tag)[1] for tag in tags})
    return [OUTSIDE, *(f"{position}-{kind}" for kind in types for position in "BI")]
