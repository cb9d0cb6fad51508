"""Carries spans from one side of an alignment to the other."""

from bisect import bisect_right
from collections.abc import Iterable

from foxing.document.alignments import differences, spans_of
from foxing.document.edits import Spans, fewest_edits, join_touching
from foxing.v1.score_pb2 import Alignment

Span = tuple[int, int]
_Blocks = list[tuple[Spans, list[Spans]]]


class Projection:
    """Spans count code points of `reference` and `output`, the two texts before any folding.

    A span gives no spans where its text was lost or left unaligned, and several where it lies
    across blocks that moved apart.
    """

    def __init__(self, alignment: Alignment, reference: str, output: str) -> None:
        steps = [
            _folding(reference, alignment.reference),
            [(spans_of(block), list(differences(block))) for block in alignment.blocks],
            _folding(alignment.output, output),
        ]
        self._forward = [_Map(step) for step in steps]
        self._backward = [_Map(_turned(step)) for step in reversed(steps)]

    def to_output(self, start: int, end: int) -> list[Span]:
        return _through(self._forward, (start, end))

    def to_reference(self, start: int, end: int) -> list[Span]:
        return _through(self._backward, (start, end))


def _folding(source: str, target: str) -> _Blocks:
    return [((0, len(source), 0, len(target)), list(join_touching(fewest_edits(source, target))))]


def _turned(blocks: _Blocks) -> _Blocks:
    def turn(spans: Spans) -> Spans:
        return spans[2], spans[3], spans[0], spans[1]

    return sorted((turn(block), list(map(turn, edits))) for block, edits in blocks)


def _through(maps: Iterable["_Map"], span: Span) -> list[Span]:
    spans = [span]
    for step in maps:
        spans = [found for start, end in spans for found in step(start, end)]
    return spans


class _Map:
    def __init__(self, blocks: _Blocks) -> None:
        # Matches and edits alike, in the source's order.
        self._pieces: list[Spans] = []
        for (done, end, target_done, target_end), edits in blocks:
            for edit in [*edits, (end, end, target_end, target_end)]:
                self._pieces += [(done, edit[0], target_done, edit[2]), edit]
                done, target_done = edit[1], edit[3]
        self._ends = [piece[1] for piece in self._pieces]

    def __call__(self, start: int, end: int) -> list[Span]:
        found: list[Span] = []
        for index in range(bisect_right(self._ends, start), len(self._pieces)):
            first, last, target_first, target_last = self._pieces[index]
            if first >= end:
                break
            begin = min(target_first + max(start - first, 0), target_last)
            stop = target_last if end >= last else min(target_first + end - first, target_last)
            if found and found[-1][1] == begin:
                found[-1] = (found[-1][0], stop)
            elif begin < stop:
                found.append((begin, stop))
        return found
