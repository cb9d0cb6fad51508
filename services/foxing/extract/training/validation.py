"""Measures a model on its development set, to stop the training and to balance its errors."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from foxing.document.tags import chunks_of
from foxing.extract.trained.viterbi import best_path
from foxing.extract.training.passages import UNSURE, Passage

# How much is taken from the score of O. More finds more mentions, and more false ones.
_LEANS = (0.0, 0.5, -0.5, 1.0, 1.5)


class Validation:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages

    def f1(self, predictions: Sequence[Sequence[str]]) -> float:
        """Strict, and the mean over the corpora, so that a large one does not decide alone."""
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for passage, tags in zip(self.passages, predictions, strict=True):
            gold = {chunk for chunk in chunks_of(passage.tags) if chunk.type != UNSURE}
            found = {c for c in chunks_of(tags) if c in gold or passage.tags[c.start] != UNSURE}
            counts[passage.source].update(right=len(gold & found), all=len(gold) + len(found))
        return fmean(2 * count["right"] / (count["all"] or 1) for count in counts.values())

    def best_lean(
        self,
        scores: Sequence[NDArray[np.float32]],
        transitions: NDArray[np.float32],
        tags: list[str],
    ) -> tuple[float, float]:
        """The best F1, and the lean away from O that gives it."""

        def f1_at(lean: float) -> float:
            shift = np.eye(len(tags), dtype=np.float32)[0] * lean
            return self.f1([[tags[n] for n in best_path(s - shift, transitions)] for s in scores])

        return max(((f1_at(lean), lean) for lean in _LEANS), key=lambda pair: pair[0])
