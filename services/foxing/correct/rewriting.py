"""For correctors that rewrite a text whole: the changes in it that look like repairs."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from foxing.document.corrections import Change
from foxing.document.edits import Spans, fewest_edits, join_touching
from foxing.language.old_spelling import modernises

_TOKEN = re.compile(r"\S+")
#: A repair keeps at least this share of the characters, or changes at most so many.
_LEAST_KEPT, _FEW = 0.5, 2


def changes_between(original: str, rewritten: str, language: str = "") -> list[Change]:
    """What was added, dropped, reworded, modernised or moved to another line stays as read."""
    tokens, others = list(_TOKEN.finditer(original)), rewritten.split()
    changes = []
    for start, end, first, last in _differences([token[0] for token in tokens], others):
        if start == end or first == last:
            continue
        span = tokens[start].start(), tokens[end - 1].end()
        old, new = original[slice(*span)], " ".join(others[first:last])
        allowed = max(_FEW, (1 - _LEAST_KEPT) * len(old))
        near = Levenshtein.distance(old, new) <= allowed
        if near and "\n" not in old and not modernises(old, new, language):
            changes.append(Change(*span, new))
    return changes


def _differences(tokens: list[str], others: list[str]) -> Iterator[Spans]:
    """Word by word where a run has as many on each side."""
    for start, end, first, last in join_touching(fewest_edits(tokens, others)):
        if end - start == last - first:
            yield from (
                (start + n, start + n + 1, first + n, first + n + 1) for n in range(end - start)
            )
        else:
            yield start, end, first, last
