"""Changes a document's text, keeping its spans right and each change on record."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from foxing.document.builder import enclosing
from foxing.document.reading import as_read
from foxing.v1.document_pb2 import Argument, Box, Document, Entity, Line, Word


class Change(NamedTuple):
    """The text from start to end should read as `replacement`."""

    start: int
    end: int
    replacement: str
    confidence: float | None = None


def changed_text(text: str, changes: Iterable[Change]) -> str:
    """The changes are in order, and do not overlap."""
    pieces, done = [], 0
    for change in changes:
        pieces += [text[done : change.start], change.replacement]
        done = change.end
    return "".join([*pieces, text[done:]])


def original_text(document: Document) -> str:
    """The text as it was read."""
    undoing = (Change(each.start, each.end, each.original) for each in document.corrections)
    return changed_text(document.text, undoing)


def apply_changes(document: Document, changes: Iterable[Change]) -> None:
    """Raises `ValueError` unless the changes lie apart, each within one line."""
    text = document.text
    ordered = sorted(
        (change for change in changes if text[change.start : change.end] != change.replacement),
        key=lambda change: change[:2],
    )
    _check(text, ordered)
    if document.corrections:
        raise ValueError("the document has been corrected already")
    moves = _Moves(ordered)
    for change, shift in zip(ordered, moves.shifts, strict=False):
        document.corrections.add(
            start=change.start + shift,
            end=change.start + shift + len(change.replacement),
            original=text[change.start : change.end],
            confidence=change.confidence,
        )
    if not ordered:
        return
    document.text = changed_text(text, ordered)
    # Reading a message's string copies it.
    corrected = document.text
    for region in document.regions:
        for line in region.lines:
            _move_line(line, moves, corrected)
    marked: list[Entity | Argument] = [*document.entities]
    marked += (part for event in document.events for part in event.arguments if part.end)
    # A change to `Leitli,` must not draw the comma into the name.
    moves = _Moves([_narrowed(change, text) for change in ordered] if marked else [])
    for mark in marked:
        touched = moves.touches(mark.start, mark.end)
        start, end = moves.span(mark.start, mark.end)
        printed = corrected[start:end]
        mark.start = end - len(printed.lstrip())
        mark.end = mark.start + len(printed.strip())
        if touched:
            mark.text = as_read(printed)


def _narrowed(change: Change, text: str) -> Change:
    """Less the ends that it leaves as they are."""
    old, new = text[change.start : change.end], change.replacement
    before = Prefix.similarity(old, new)
    after = Postfix.similarity(old[before:], new[before:])
    return Change(change.start + before, change.end - after, new[before : len(new) - after])


def _check(text: str, changes: Sequence[Change]) -> None:
    done = 0
    for change in changes:
        if not done <= change.start <= change.end <= len(text):
            raise ValueError(f"{change} overlaps another change, or lies outside the text")
        if "\n" in text[change.start : change.end] + change.replacement:
            raise ValueError(f"{change} adds or removes a line end")
        done = change.end


class _Moves:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._starts = [change.start for change in changes]
        self._ends = [change.end for change in changes]
        growth = (len(each.replacement) - (each.end - each.start) for each in changes)
        self.shifts = list(accumulate(growth, initial=0))

    def touches(self, start: int, end: int) -> bool:
        return bisect_left(self._ends, start) < bisect_right(self._starts, end)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A span takes in the whole of a change that it overlaps, and an insertion at its edge."""
        first = bisect_right(self._ends, start)
        while first and self._starts[first - 1] == start:
            first -= 1
        last = bisect_left(self._starts, end)
        while last < len(self._ends) and self._ends[last] == end:
            last += 1
        if first < last:
            start, end = min(start, self._starts[first]), max(end, self._ends[last - 1])
        return start + self.shifts[first], end + self.shifts[max(first, last)]


def _move_line(line: Line, moves: _Moves, text: str) -> None:
    touched = moves.touches(line.start, line.end)
    line.start, line.end = moves.span(line.start, line.end)
    groups: list[list[Word]] = []
    for word in line.words:
        word.start, word.end = moves.span(word.start, word.end)
        if groups and word.start < groups[-1][-1].end:
            groups[-1].append(word)
        else:
            groups.append([word])
    if touched:
        words = [word for group in groups for word in _cut_anew(group, text)]
        del line.words[:]
        line.words.extend(words)


def _cut_anew(group: list[Word], text: str) -> list[Word]:
    """Words that a change joined become one, and one that it split shares out its box."""
    start, end = group[0].start, group[-1].end
    box = enclosing(word.box for word in group if word.HasField("box"))
    confidences = [word.confidence for word in group if word.HasField("confidence")]
    words: list[Word] = []
    for part in text[start:end].split():
        first = text.index(part, words[-1].end if words else start)
        shares = ((offset - start) / (end - start) for offset in (first, first + len(part)))
        words.append(
            Word(
                start=first,
                end=first + len(part),
                box=box and _part_of(box, *shares),
                confidence=min(confidences, default=None),
                source_id="" if words else group[0].source_id,
            )
        )
    return words


def _part_of(box: Box, first: float, last: float) -> Box:
    left, right = (round(box.left + share * (box.right - box.left)) for share in (first, last))
    return Box(left=left, top=box.top, right=right, bottom=box.bottom)
