"""The best sequence of tags under a chain of transition scores, and how sure each tag is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foxing.document.tags import split_tag

FORBIDDEN = -1e4


def forbidden_moves(tags: Sequence[str]) -> NDArray[np.float32]:
    """[from, to]: IOB2 lets a mention go on only from a tag of its own type."""
    parts = list(map(split_tag, tags))
    moves = [[to == "I" and kind != before for to, kind in parts] for _, before in parts]
    return np.array(moves, np.float32) * np.float32(FORBIDDEN)


def best_path(scores: NDArray[np.float32], transitions: NDArray[np.float32]) -> list[int]:
    """`scores` is [words, tags]. The text starts as if after tag 0, which is O."""
    sources = np.zeros(scores.shape, np.int16)
    best = transitions[0].astype(np.float64) + scores[0]
    for at in range(1, len(scores)):
        candidates = best[:, None] + transitions
        sources[at] = candidates.argmax(0)
        best = candidates.max(0) + scores[at]
    path = [int(best.argmax())]
    for row in sources[:0:-1].tolist():
        path.append(row[path[-1]])
    return path[::-1]


def tag_chances(
    scores: NDArray[np.float32], transitions: NDArray[np.float32]
) -> NDArray[np.float64]:
    """[words, tags]: the share of all paths' probability that gives each word each tag."""
    moves = np.exp(transitions.astype(np.float64))
    weights = np.exp(scores.astype(np.float64) - scores.max(1, keepdims=True)) + 1e-100

    def sweep(rows: NDArray[np.float64], links: NDArray[np.float64], arriving: Any) -> Any:
        arrivals = np.empty_like(rows)
        for at, row in enumerate(rows):
            arrivals[at] = arriving
            leaving = arriving * row
            arriving = leaving.dot(links) / leaving.sum()
        return arrivals

    before = sweep(weights, moves, moves[0])
    after = sweep(weights[::-1], moves.T, np.ones(len(moves)))[::-1]
    chances: NDArray[np.float64] = before * weights * after
    chances /= chances.sum(1, keepdims=True)
    return chances
