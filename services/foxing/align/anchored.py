"""Fuzzy-anchor alignment, after Chiron et al., for long texts, moved blocks and missing pages.

A window slides along what is still unmatched of the reference, and is sought in what is still free
of the output. Each anchor is grown both ways into a match. Then the window shrinks.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from foxing.align.anchors import Anchors
from foxing.align.growth import grow, leftwards, rightwards
from foxing.document.alignments import uncovered
from foxing.document.edits import Spans


class _Pass(NamedTuple):
    window: int
    gram: int
    min_score: int


# Long matches go first, so that a stock phrase cannot take the output that belongs to another.
_PASSES = (_Pass(512, 6, 96), _Pass(128, 5, 32), _Pass(32, 4, 12), _Pass(12, 3, 4))
# Unrelated texts share phrases that score less than this, so such a match needs more evidence, and
# is not sought in a gap so long that nothing in it can be related.
_SURE_SCORE, _MAX_GAP_FOR_DOUBTS = 32, 10_000
# A gap of up to this length, between matches that follow each other in both texts, is misread
# text. A longer one is left unaligned.
_MAX_BRIDGE = 200
_BLOCK = 4096
# Growth runs on into the next line by up to this much, when that begins alike by chance.
_OVERRUN = 12


def matching_blocks(reference: str, output: str) -> list[Spans]:
    """Blocks that overlap in neither text, in the reference's order, each cheap to align."""
    search = _Search(reference, output)
    for settings in _PASSES:
        search.run(settings)
    return list(_bridged(sorted(search.blocks), len(reference), len(output)))


class _Search:
    def __init__(self, reference: str, output: str) -> None:
        self._reference, self._output = reference, output
        self.blocks: list[Spans] = []
        self._free = bytearray(b"\1" * len(output))
        # The spans of output that are taken, between two empty ones at its ends.
        self._taken = [(0, 0), (len(output), len(output))]
        # For the end of each match in the reference, its end in the output.
        self._output_ends = {0: 0}

    def run(self, settings: _Pass) -> None:
        gaps = [
            (start, end)
            for start, end in uncovered((b[:2] for b in self.blocks), len(self._reference))
            if end - start >= settings.min_score
            and (settings.min_score >= _SURE_SCORE or end - start <= _MAX_GAP_FOR_DOUBTS)
        ]
        if gaps:
            free = uncovered(self._taken, len(self._output))
            anchors = Anchors(self._output, free, settings.gram)
            for start, end in gaps:
                self._slide(start, end, anchors, settings)

    def _slide(self, start: int, end: int, anchors: Anchors, settings: _Pass) -> None:
        position = start
        while position + settings.min_score <= end:
            window = self._reference[position : min(position + settings.window, end)]
            expected = self._output_ends.get(start, start) + position - start
            for offset, place in anchors.find(window, expected, self._free):
                if blocks := self._match(position + offset, place, (start, end), settings):
                    self._take(blocks)
                    start = position = blocks[-1][1]
                    break
            else:
                position += settings.window * 3 // 4

    def _match(self, anchor: int, place: int, gap: tuple[int, int], settings: _Pass) -> list[Spans]:
        """The match around an anchor, cut into blocks. Empty if it is too weak."""
        reference, output = self._reference, self._output
        after = bisect_right(self._taken, (place, place))
        low, high = self._taken[after - 1][1], self._taken[after][0]
        back = grow(leftwards(reference, anchor, gap[0]), leftwards(output, place, low))
        on = grow(rightwards(reference, anchor, gap[1]), rightwards(output, place, high))
        score = back.score + on.score
        if score < settings.min_score:
            return []
        start, end, first, last = self._trimmed(
            anchor - back.reference_length,
            anchor + on.reference_length,
            place - back.output_length,
            place + on.output_length,
        )
        fills_gaps = 2 * (end - start) > gap[1] - gap[0] and 2 * (last - first) > high - low
        whole_lines = reference[start - 1 : start] in ("\n", "") and reference[end - 1] == "\n"
        if score < _SURE_SCORE and not (fills_gaps or whole_lines):
            return []
        points = [(start, first)]
        for cut in [
            *((anchor - a, place - b) for a, b in reversed(back.cuts)),
            *((anchor + a, place + b) for a, b in on.cuts),
        ]:
            if points[-1][0] + _BLOCK < cut[0] < end - 2 * _OVERRUN and cut[1] < last:
                points.append(cut)
        return [(a, b, c, d) for (a, c), (b, d) in pairwise([*points, (end, last)])]

    def _trimmed(self, start: int, end: int, first: int, last: int) -> Spans:
        """Give back what was matched beyond a line end, which belongs to another block."""
        reference, output = self._reference, self._output
        reach = min(_OVERRUN, (end - start) // 2, (last - first) // 2)
        head = reference.rfind("\n", start, start + reach), output.rfind("\n", first, first + reach)
        tail = reference.rfind("\n", end - reach, end), output.rfind("\n", last - reach, last)
        if min(head) >= 0 and (start, first) != (0, 0):
            start, first = head[0] + 1, head[1] + 1
        if min(tail) >= 0:
            end, last = tail[0] + 1, tail[1] + 1
        return start, end, first, last

    def _take(self, blocks: list[Spans]) -> None:
        first, last = blocks[0][2], blocks[-1][3]
        self.blocks += blocks
        self._free[first:last] = bytes(last - first)
        insort(self._taken, (first, last))
        self._output_ends[blocks[-1][1]] = last


def _bridged(blocks: list[Spans], reference_length: int, output_length: int) -> Iterator[Spans]:
    """Join blocks across short gaps, whose errors would otherwise go uncounted."""
    blocks = [
        (0, 0, 0, 0),
        *blocks,
        (reference_length, reference_length, output_length, output_length),
    ]
    follows = dict(pairwise(sorted(range(len(blocks)), key=lambda index: blocks[index][2:])))
    run = blocks[0]
    for index, block in enumerate(blocks[1:]):
        gap = max(block[0] - run[1], block[2] - run[3])
        if follows.get(index) == index + 1 and 0 < gap <= _MAX_BRIDGE:
            if run[1] - run[0] < _BLOCK or block[0] == block[1]:
                run = (run[0], block[1], run[2], block[3])
                continue
            block = (run[1], block[1], run[3], block[3])
        if run[0] < run[1] or run[2] < run[3]:
            yield run
        run = block
    if run[0] < run[1] or run[2] < run[3]:
        yield run
