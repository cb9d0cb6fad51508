"""What a search returns for an item: where the terms stand in its text and on its pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from foxing.document.places import Places
from foxing.document.reading import ReadingText, as_read
from foxing.search.index import names_of
from foxing.search.words import Phrase, Words
from foxing.v1.document_pb2 import Document, Entity
from foxing.v1.item_pb2 import Item

_SNIPPET = 160
_MATCHES_WEIGHED = 50


class Box(msgspec.Struct):
    """In the page's pixels. Pages count from 0."""

    page: int
    left: int
    top: int
    right: int
    bottom: int


class Match(msgspec.Struct):
    #: As it reads, with a broken word made whole.
    text: str
    #: Its span in the item's printed text, which covers every fragment.
    start: int
    end: int
    #: That it stands for what was asked for. It is 1 for the very word.
    probability: float
    #: One for each printed line that it touches. Plain text has none.
    boxes: list[Box]


class Snippet(msgspec.Struct):
    text: str
    #: The matches, as spans of the snippet.
    marks: list[tuple[int, int]]


class Hit(msgspec.Struct):
    name: str
    score: float
    #: An exact search would have found this item too.
    exact: bool
    date: str | None
    estimated_cer: float | None
    snippet: Snippet
    matches: list[Match]


def hit_of(
    item: Item,
    forms: Mapping[Phrase, float],
    names: Mapping[Phrase, float],
    score: float,
    exact: bool,
) -> Hit:
    """`forms` are marked in the text. With none, the mentions that hold one of `names` are."""
    document = item.document
    if forms:
        words = Words(document.text)
        found = [
            (*words.reading.printed_span(*words.span(first, len(form))), forms[form])
            for first, form in occurrences(words.folded, forms)
        ]
    else:
        found = [(e.start, e.end, p) for e in document.entities if (p := _naming(e, names))]
    places = Places(document)
    matches = [
        Match(
            as_read(document.text[start:end]),
            start,
            end,
            round(probability, 3),
            [
                Box(at.page, at.box.left, at.box.top, at.box.right, at.box.bottom)
                for at in places(start, end)
            ],
        )
        for start, end, probability in found
    ]
    cer = round(item.estimated_cer, 4) if item.HasField("estimated_cer") else None
    snippet = _snippet(document, matches)
    return Hit(item.name, round(score, 4), exact, document.date or None, cer, snippet, matches)


def occurrences(words: Sequence[str], forms: Iterable[Phrase]) -> Iterator[tuple[int, Phrase]]:
    """Each with the number of its first word. Where two overlap, the earlier and longer is kept."""
    by_first = defaultdict(list)
    for form in sorted(forms, key=len, reverse=True):
        by_first[form[0]].append(form)
    free = 0
    for at in [at for at, word in enumerate(words) if word in by_first]:
        for form in by_first[words[at]]:
            if at >= free and tuple(words[at : at + len(form)]) == form:
                free = at + len(form)
                yield at, form


def _naming(entity: Entity, names: Mapping[Phrase, float]) -> float:
    found = (form for name in names_of(entity) for _, form in occurrences(name, names))
    return max((names[form] for form in found), default=0)


def _snippet(document: Document, matches: Sequence[Match]) -> Snippet:
    """The stretch with the most different matches, and of those the surest."""

    def stretch(first: int) -> list[Match]:
        reach, following = matches[first].start + _SNIPPET, matches[first + 1 : first + _SNIPPET]
        return [matches[first], *(match for match in following if match.end <= reach)]

    def worth(shown: list[Match]) -> float:
        return sum({match.text.casefold(): match.probability for match in shown}.values())

    text = document.text
    shown = max(map(stretch, range(len(matches))[:_MATCHES_WEIGHED]), key=worth, default=[])
    start, end = (shown[0].start, shown[-1].end) if shown else (0, 0)
    margin = max(_SNIPPET - (end - start), _SNIPPET // 4) // 2
    before, after = text[max(start - margin, 0) : start], text[end : end + margin]
    if start > margin:
        before = "…" + before.split(" ", 1)[-1]
    if end + margin < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    line, marks, done = _on_one_line(before).lstrip(), [], start
    for match in shown:
        line += _on_one_line(text[done : match.start])
        marks.append((len(line), len(line) + len(match.text)))
        line, done = line + match.text, match.end
    return Snippet((line + _on_one_line(after)).rstrip(), marks)


def _on_one_line(printed: str) -> str:
    return re.sub(r"\s+", " ", ReadingText(printed).text)
