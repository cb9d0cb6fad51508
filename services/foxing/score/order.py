"""Tells errors of order from errors of recognition: a variant of flexible character accuracy.

Lines of the reference that the alignment matches badly are sought among the output that is just as
badly matched. Those found elsewhere are scored there, and what remains is aligned again.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from foxing.document.alignments import spans_of
from foxing.document.edits import Spans, distance
from foxing.document.profiles import Profile
from foxing.v1.score_pb2 import Alignment

# A line with its line end. One of over 120 characters is cut at spaces.
_LINE = re.compile(r".{0,120}\n|.{40,80} |.{80}")
# A line is in doubt with this many edits, or this share of its length.
_DOUBT_EDITS, _DOUBT_SHARE = 8, 0.2
# A match may have this share of edits. A line that finds none is tried in halves.
_MAX_EDIT_SHARE, _MIN_TO_HALVE = 0.4, 24
_GRAM, _MAX_GRAM_PLACES, _DRIFT = 4, 32, 8


class _Line(NamedTuple):
    """A line of the reference, and the output that the alignment gave it."""

    start: int
    end: int
    output_start: int
    output_end: int
    edits: int


def order_edits(alignment: Alignment, profile: Profile) -> int:
    """The edits of an exact alignment that would be saved if lines could match in any order."""
    reference, output = alignment.reference + "\n", alignment.output + "\n"
    lines = list(_lines(alignment, reference, output, profile))
    runs = _doubtful_runs(lines, reference, output)
    if sum(map(len, runs)) < 2:
        return 0
    moves = list(_Search(reference, output, runs).moves())
    if not moves:
        return 0

    def edits_between(left: str, right: str) -> int:
        return distance(profile.characters(left), profile.characters(right))

    after = sum(edits_between(reference[a:b], output[c:d]) for a, b, c, d in moves)
    reference_rest, output_rest = list(reference), list(output)
    for start, end, output_start, output_end in moves:
        reference_rest[start:end] = [""] * (end - start)
        output_rest[output_start:output_end] = [""] * (output_end - output_start)
    for run in runs:
        after += edits_between(
            "".join(reference_rest[run[0].start : run[-1].end]),
            "".join(output_rest[run[0].output_start : run[-1].output_end]),
        )
    return max(sum(line.edits for run in runs for line in run) - after, 0)


def _lines(alignment: Alignment, reference: str, output: str, profile: Profile) -> Iterator[_Line]:
    pending = [spans_of(edit) for edit in reversed(alignment.blocks[0].edits)]
    output_start = shift = 0
    for match in _LINE.finditer(reference):
        start, end = match.span()
        edits = 0
        while pending and pending[-1][0] < end:
            first, last, output_first, output_last = pending.pop()
            if last > end:
                cut = min(output_first + end - first, output_last)
                pending.append((end, last, cut, output_last))
                last, output_last = end, cut
            edits += len(
                profile.characters(reference[first:last] or output[output_first:output_last])
            )
            shift = output_last - last
        yield _Line(start, end, output_start, end + shift, edits)
        output_start = end + shift


def _doubtful_runs(lines: list[_Line], reference: str, output: str) -> list[list[_Line]]:
    output_lines = set(output.split("\n"))
    doubtful = [
        line.edits >= min(_DOUBT_EDITS, _DOUBT_SHARE * (line.end - line.start))
        or (line.edits > 0 and reference[line.start : line.end - 1] in output_lines)
        for line in lines
    ]

    def included(index: int) -> bool:
        # The alignment often spreads the edge of a moved block into the next line.
        return lines[index].edits > 0 and any(doubtful[max(index - 1, 0) : index + 2])

    runs = groupby(range(len(lines)), included)
    return [[lines[index] for index in run] for wanted, run in runs if wanted]


class _Search:
    """Gives each doubtful line the stretch of doubtful output that is most like it."""

    def __init__(self, reference: str, output: str, runs: list[list[_Line]]) -> None:
        self._reference, self._output = reference, output
        self._lines = [line for run in runs for line in run]
        self._spans = [(run[0].output_start, run[-1].output_end) for run in runs]
        self._free = bytearray(len(output))
        self._whole_lines: defaultdict[str, list[int]] = defaultdict(list)
        for start, end in self._spans:
            self._free[start:end] = b"\1" * (end - start)
            for line in _LINE.finditer(output, start, end):
                self._whole_lines[line[0]].append(line.start())
        self._grams: defaultdict[str, list[int]] = defaultdict(list)

    def moves(self) -> Iterator[Spans]:
        """The matches that lie away from where the alignment has the line."""
        matches: list[tuple[_Line, Spans]] = []
        inexact = []
        for line in self._lines:
            if places := self._whole_lines.get(self._reference[line.start : line.end]):
                matches.append((line, self._take(line.start, line.end, places.pop(0))))
            else:
                inexact.append(line)
        self._index_free_output()
        for line in sorted(inexact, key=lambda line: line.start - line.end):
            matches += ((line, found) for found in self._find(line.start, line.end))
        for line, (start, end, first, last) in matches:
            overlap = min(last, line.output_end) - max(first, line.output_start)
            if overlap < 0.8 * (last - first):
                yield start, end, first, last

    def _take(self, start: int, end: int, first: int, last: int | None = None) -> Spans:
        last = first + end - start if last is None else last
        self._free[first:last] = bytes(last - first)
        return start, end, first, last

    def _index_free_output(self) -> None:
        for stretch in re.finditer(b"\1+", self._free):
            for place in range(stretch.start(), stretch.end() - _GRAM + 1):
                self._grams[self._output[place : place + _GRAM]].append(place)

    def _find(self, start: int, end: int) -> Iterator[Spans]:
        text = self._reference[start:end]
        edits, first, last = min(
            (
                (Levenshtein.distance(text, self._output[first:last]), first, last)
                for first, last in self._candidates(text)
            ),
            default=(len(text), 0, 0),
        )
        if edits <= _MAX_EDIT_SHARE * len(text):
            yield self._take(start, end, first, last)
        elif len(text) >= _MIN_TO_HALVE:
            middle = start + (text.find(" ", len(text) // 2, -4) + 1 or len(text) // 2)
            yield from self._find(start, middle)
            yield from self._find(middle, end)

    def _candidates(self, text: str) -> Iterator[tuple[int, int]]:
        """Free stretches around the place for which most of the text's rarer 4-grams vote."""
        votes = [
            (place - offset, place)
            for offset in range(len(text) - _GRAM + 1)
            if len(places := self._grams.get(text[offset : offset + _GRAM], ())) <= _MAX_GRAM_PLACES
            for place in places
            if self._free[place]
        ]
        if not votes:
            return
        [(best, _)] = Counter(begin for begin, _ in votes).most_common(1)
        near = [begin for begin, _ in votes if abs(begin - best) <= _DRIFT]
        inside = next(place for begin, place in votes if begin == best)
        low, high = max(best - 2 * _DRIFT, 0), min(best + len(text) + 2 * _DRIFT, len(self._free))
        low = max(low, self._free.rfind(0, low, inside) + 1)
        if (taken := self._free.find(0, inside, high)) >= 0:
            high = taken
        for first in self._edges(near[0], low, high):
            for last in self._edges(near[-1] + len(text), low, high):
                if first < last:
                    yield first, last

    def _edges(self, guess: int, low: int, high: int) -> set[int]:
        """The guess, and the start of any line close to it."""
        line_end = self._output.find("\n", max(guess - _DRIFT, 0), max(guess + _DRIFT, 0))
        edges = [guess, line_end + 1] if line_end >= 0 else [guess]
        return {min(max(edge, low), high) for edge in edges}
