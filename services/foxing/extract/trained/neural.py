"""Tags words with a trained network, in overlapping windows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from foxing.extract.trained import folder
from foxing.extract.trained.pieces import Floats, Splitter, Vectors
from foxing.extract.trained.restoring import Known, Restorer
from foxing.extract.trained.spelling import Speller
from foxing.extract.trained.viterbi import best_path, tag_chances
from foxing.runtime.inference import Network

_WINDOW_PIECES = 192
#: Words at each end of a window that are there only as context for the others.
_MARGIN = 6
# Windows come in many sizes, and keeping kernels for all of them takes half a gigabyte.
_KERNELS = 64


class NeuralTagger:
    def __init__(self, model: Path, described: folder.Description) -> None:
        self._network = Network(model / folder.NETWORK, kernels=_KERNELS)
        tokenizer = Tokenizer.from_file(str(model / folder.TOKENIZER))
        self._splitter = Splitter(tokenizer, described.opening, described.closing)
        if described.restores:
            self._splitter.restorer = Restorer(Known.read(model / folder.KNOWN_WORDS))
        with np.load(model / folder.VECTORS) as arrays:
            self._vectors = Vectors(**arrays)
        self._speller = Speller(described.characters)
        self._tags = described.tags
        self._transitions = np.array(described.transitions, np.float32)

    def __call__(self, words: Sequence[str]) -> list[tuple[str, float]]:
        """One path runs through the whole text, so no window's edge can cut a mention."""
        scores = np.concatenate(list(self._scores_by_window(words)))
        path = best_path(scores, self._transitions)
        chosen = tag_chances(scores, self._transitions)[np.arange(len(path)), path]
        return [(self._tags[tag], sure) for tag, sure in zip(path, chosen.tolist(), strict=True)]

    def _scores_by_window(self, words: Sequence[str]) -> Iterator[Floats]:
        pieces_before = np.cumsum([0, *(len(self._splitter.split(word)) for word in words)])
        done = 0
        while done < len(words):
            start = max(done - _MARGIN, 0)
            end = (
                int(pieces_before.searchsorted(pieces_before[start] + _WINDOW_PIECES, "right")) - 1
            )
            kept_until = end if end == len(words) else end - _MARGIN
            yield self._scores(words[start:end])[done - start : kept_until - start]
            done = kept_until

    def _scores(self, words: Sequence[str]) -> Floats:
        pieces, pooling = self._splitter(words)
        inputs = self._vectors.of(pieces), pooling, self._speller(words).copy()
        scores: Floats = self._network(*(each[None] for each in inputs))[0][0]
        return scores
