"""The fewest edits between two sequences of characters or words."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from foxing.errors import BadItem
from foxing.v1.score_pb2 import EditCounts

#: A start and an end in the reference, then in the output.
Spans = tuple[int, int, int, int]

# Long texts are cut about this often, at a stretch of _LANDMARK units that both hold.
_PIECE = 4096
_LANDMARK = 16


def comparable(reference: Sequence[str], output: Sequence[str]) -> tuple[str, str]:
    """The two sequences with one code point for each unit, which rapidfuzz compares fastest."""
    if isinstance(reference, str) and isinstance(output, str):
        return reference, output
    units = {*reference, *output}
    if len(units) > sys.maxunicode:
        raise BadItem("over a million different words cannot be aligned exactly")
    unused = (code for code in map(chr, range(sys.maxunicode + 1)) if code not in units)
    codes = {unit: unit if len(unit) == 1 else next(unused) for unit in sorted(units)}
    return "".join(map(codes.__getitem__, reference)), "".join(map(codes.__getitem__, output))


def distance(reference: Sequence[str], output: Sequence[str]) -> int:
    # With any hint, rapidfuzz widens a band until it holds the answer, and skips the rest.
    return Levenshtein.distance(*comparable(reference, output), score_hint=1)


def fewest_edits(reference: Sequence[str], output: Sequence[str]) -> list[Spans]:
    """Each run of substitutions, of deletions or of insertions, in order."""
    reference, output = comparable(reference, output)
    ends = (len(reference), len(output))
    if landmarks := list(_landmarks(reference, output)):
        # Aligning pieces is far quicker than aligning the whole, and so is proving that no
        # alignment of the whole does better.
        edits = _edits_between(reference, output, [(0, 0), *landmarks, ends])
        found = sum(max(end - start, stop - begin) for start, end, begin, stop in edits)
        if Levenshtein.distance(reference, output, score_cutoff=found) == found:
            return edits
    return _edits_between(reference, output, [(0, 0), ends])


def _landmarks(reference: str, output: str) -> Iterator[tuple[int, int]]:
    """Points in the middle of long matches, through which the best alignment most likely runs."""
    start, done, output_done = _PIECE, 0, 0
    while start < len(reference) - _PIECE and start - done < 8 * _PIECE:
        mark = reference[start : start + 2 * _LANDMARK]
        found = output.find(mark, output_done, output_done + start - done + _PIECE)
        if found < 0 or abs(found - output_done - (start - done)) > _PIECE // 8:
            start += 4 * _LANDMARK
            continue
        done, output_done = start + _LANDMARK, found + _LANDMARK
        yield done, output_done
        start += _PIECE


def _edits_between(reference: str, output: str, cuts: list[tuple[int, int]]) -> list[Spans]:
    edits = []
    for (start, begin), (end, stop) in pairwise(cuts):
        piece = Levenshtein.editops(reference[start:end], output[begin:stop], score_hint=1)
        edits += [
            (start + a, start + b, begin + c, begin + d)
            for kind, a, b, c, d in piece.as_opcodes().as_list()
            if kind != "equal"
        ]
    return edits


def count_edits(edits: Iterable[Spans], reference_length: int) -> EditCounts:
    substitutions = deletions = insertions = 0
    for start, end, output_start, output_end in edits:
        if start == end:
            insertions += output_end - output_start
        elif output_start == output_end:
            deletions += end - start
        else:
            substitutions += end - start
    return EditCounts(
        hits=reference_length - substitutions - deletions,
        substitutions=substitutions,
        deletions=deletions,
        insertions=insertions,
    )


def join_touching(edits: Iterable[Spans]) -> Iterator[Spans]:
    """Edits with no match between them become one, such as `rn` read as `m`."""
    run = None
    for edit in edits:
        if run and run[1] == edit[0]:
            run = (run[0], edit[1], run[2], edit[3])
            continue
        if run:
            yield run
        run = edit
    if run:
        yield run
