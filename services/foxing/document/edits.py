"""The fewest edits between two sequences of characters or words."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rapidfuzz.distance import Editops, Levenshtein

from foxing.v1.score_pb2 import EditCounts

_CODE_POINTS = 0x110000


def comparable(reference: Sequence[str], output: Sequence[str]) -> tuple[Sequence[str], ...]:
    """The two sequences with one code point for each unit, which rapidfuzz compares fastest."""
    if isinstance(reference, str) and isinstance(output, str):
        return reference, output
    counts = Counter(chain(reference, output))
    if len(counts) > _CODE_POINTS:
        return reference, output
    # The first 256 code points have the quickest tables, so the commonest units get them.
    codes = {unit: chr(code) for code, (unit, _) in enumerate(counts.most_common())}
    return "".join(map(codes.__getitem__, reference)), "".join(map(codes.__getitem__, output))


def fewest_edits(reference: Sequence[str], output: Sequence[str]) -> Editops:
    # With any hint, rapidfuzz widens a band until it holds the answer, and skips the rest.
    return Levenshtein.editops(*comparable(reference, output), score_hint=1)


def count_edits(edits: Editops) -> EditCounts:
    kinds = Counter(kind for kind, _, _ in edits.as_list())
    return EditCounts(
        hits=edits.src_len - kinds["replace"] - kinds["delete"],
        substitutions=kinds["replace"],
        deletions=kinds["delete"],
        insertions=kinds["insert"],
    )
