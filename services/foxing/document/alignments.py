"""Reads a stored alignment as stretches of text."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from foxing.document.edits import Spans, join_touching
from foxing.v1.score_pb2 import Alignment, Block, Edit


class Kind(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    #: Left out by an anchored alignment. One of the two sides is empty.
    UNALIGNED = "unaligned"


class Stretch(NamedTuple):
    kind: Kind
    reference: str
    output: str


def stretches(alignment: Alignment) -> Iterator[Stretch]:
    """Both compared texts, whole, in the reference's order. Edits that touch are one stretch."""
    reference, output = alignment.reference, alignment.output
    spare_output = dict(uncovered(output_spans(alignment), len(output)))
    done = 0

    def spare_output_at(offset: int) -> Iterator[Stretch]:
        if offset in spare_output:
            yield Stretch(Kind.UNALIGNED, "", output[offset : spare_output.pop(offset)])

    yield from spare_output_at(0)
    for block in alignment.blocks:
        if done < block.reference_start:
            yield Stretch(Kind.UNALIGNED, reference[done : block.reference_start], "")
        done = block.reference_start
        for start, end, output_start, output_end in differences(block):
            if done < start:
                yield Stretch(Kind.SAME, reference[done:start], reference[done:start])
            yield Stretch(Kind.DIFFERENT, reference[start:end], output[output_start:output_end])
            done = end
        if rest := reference[done : block.reference_end]:
            yield Stretch(Kind.SAME, rest, rest)
        done = block.reference_end
        yield from spare_output_at(block.output_end)
    if done < len(reference):
        yield Stretch(Kind.UNALIGNED, reference[done:], "")


def spans_of(part: Block | Edit) -> Spans:
    return part.reference_start, part.reference_end, part.output_start, part.output_end


def differences(block: Block) -> Iterator[Spans]:
    return join_touching(map(spans_of, block.edits))


def reference_spans(alignment: Alignment) -> list[tuple[int, int]]:
    return [(block.reference_start, block.reference_end) for block in alignment.blocks]


def output_spans(alignment: Alignment) -> list[tuple[int, int]]:
    return [(block.output_start, block.output_end) for block in alignment.blocks]


def uncovered(spans: Iterable[tuple[int, int]], length: int) -> Iterator[tuple[int, int]]:
    """The spans of a text that lie outside all of `spans`."""
    done = 0
    for start, end in [*sorted(spans), (length, length)]:
        if done < start:
            yield done, start
        done = max(done, end)
