"""Aligns two texts under a profile: exactly, or block by block between anchors."""

from array import array
from collections.abc import Sequence
from itertools import accumulate

from foxing.document.edits import comparable, fewest_edits
from foxing.document.profiles import profile_named
from foxing.v1.score_pb2 import METHOD_ANCHORED, METHOD_EXACT, METHOD_UNSPECIFIED, Alignment, Method

#: Exact alignment takes time by length times errors, so longer texts are anchored by default.
MAX_EXACT = 1_000_000


def align(
    reference: str, output: str, profile: str = "", method: Method.ValueType = METHOD_UNSPECIFIED
) -> Alignment:
    rules = profile_named(profile)
    reference, output = rules.fold(reference), rules.fold(output)
    characters = rules.characters(reference), rules.characters(output)
    at_reference, at_output = map(_offsets, characters)
    left, right = comparable(*characters)
    if method == METHOD_UNSPECIFIED:
        method = METHOD_EXACT if max(len(left), len(right)) <= MAX_EXACT else METHOD_ANCHORED
    if method == METHOD_EXACT:
        blocks = [(0, len(left), 0, len(right))]
    else:
        from foxing.align.anchored import matching_blocks

        blocks = matching_blocks(left, right)

    alignment = Alignment(profile=rules.name, method=method, reference=reference, output=output)
    for start, end, output_start, output_end in blocks:
        add_edit = alignment.blocks.add(
            reference_start=at_reference[start],
            reference_end=at_reference[end],
            output_start=at_output[output_start],
            output_end=at_output[output_end],
        ).edits.add
        for a, b, c, d in fewest_edits(left[start:end], right[output_start:output_end]):
            add_edit(
                reference_start=at_reference[start + a],
                reference_end=at_reference[start + b],
                output_start=at_output[output_start + c],
                output_end=at_output[output_start + d],
            )
    return alignment


def _offsets(characters: Sequence[str]) -> Sequence[int]:
    """The code point at which each character begins, and the text's length."""
    if isinstance(characters, str):
        return range(len(characters) + 1)
    return array("L", accumulate(map(len, characters), initial=0))
