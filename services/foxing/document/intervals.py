"""Bootstrap intervals for an error rate."""

import random
from collections.abc import Sequence
from itertools import pairwise

from foxing.document.alignments import spans_of
from foxing.v1.score_pb2 import Alignment

MIN_UNITS = 5
_RESAMPLES = 1000
# More units than this are grouped with their neighbours, which bounds the time.
_MAX_UNITS = 200
_STRETCH = 100


def intervals(units: Sequence[tuple[int, int]], seed: int = 0) -> tuple[float, float] | None:
    """The 95% interval of summed edits over summed lengths. Each unit, such as a page, gives both.

    None for fewer than `MIN_UNITS` units, whose interval would mislead.
    """
    count = min(len(units), _MAX_UNITS)
    if count < MIN_UNITS:
        return None
    cuts = [len(units) * index // count for index in range(count + 1)]
    # As complex numbers, edits and lengths add up in one pass.
    groups = [sum(complex(*unit) for unit in units[start:end]) for start, end in pairwise(cuts)]
    choices = random.Random(seed).choices
    sums = (sum(choices(groups, k=count)) for _ in range(_RESAMPLES))
    rates = sorted(total.real / total.imag for total in sums if total.imag)
    tail = len(rates) // 40
    return (rates[tail], rates[-1 - tail]) if rates else None


def stretch_units(alignment: Alignment) -> list[tuple[int, int]]:
    """Units for a text that has no pages to resample: its stretches of 100 code points."""
    units: list[tuple[int, int]] = []
    for block in alignment.blocks:
        length = block.reference_end - block.reference_start
        lengths = [min(_STRETCH, length - start) for start in range(0, length, _STRETCH)] or [0]
        edits = [0] * len(lengths)
        for start, end, output_start, output_end in map(spans_of, block.edits):
            index = min((start - block.reference_start) // _STRETCH, len(edits) - 1)
            edits[index] += max(end - start, output_end - output_start)
        units += zip(edits, lengths, strict=True)
    return units
