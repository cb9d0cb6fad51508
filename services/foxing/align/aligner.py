"""Aligns two texts under a profile."""

from collections.abc import Sequence
from itertools import accumulate

from foxing.document.edits import fewest_edits
from foxing.document.profiles import profile_named
from foxing.v1.score_pb2 import METHOD_EXACT, Alignment


def align(reference: str, output: str, profile: str = "") -> Alignment:
    rules = profile_named(profile)
    reference, output = rules.fold(reference), rules.fold(output)
    alignment = Alignment(
        profile=rules.name, method=METHOD_EXACT, reference=reference, output=output
    )
    reference_units, output_units = rules.characters(reference), rules.characters(output)
    at_reference, at_output = _offsets(reference_units), _offsets(output_units)
    block = alignment.blocks.add(reference_end=len(reference), output_end=len(output))
    for kind, start, end, output_start, output_end in (
        fewest_edits(reference_units, output_units).as_opcodes().as_list()
    ):
        if kind != "equal":
            block.edits.add(
                reference_start=at_reference[start],
                reference_end=at_reference[end],
                output_start=at_output[output_start],
                output_end=at_output[output_end],
            )
    return alignment


def _offsets(units: Sequence[str]) -> Sequence[int]:
    if isinstance(units, str):
        return range(len(units) + 1)
    return list(accumulate(map(len, units), initial=0))
