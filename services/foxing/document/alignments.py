"""Reads a stored alignment as stretches of text."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from foxing.v1.score_pb2 import Alignment, Block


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


def differences(block: Block) -> Iterator[tuple[int, int, int, int]]:
    """The start and end, in the reference and then the output, of each run of edits that touch."""
    run = None
    for edit in block.edits:
        if run and run[1] == edit.reference_start:
            run = (run[0], edit.reference_end, run[2], edit.output_end)
            continue
        if run:
            yield run
        run = (edit.reference_start, edit.reference_end, edit.output_start, edit.output_end)
    if run:
        yield run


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
