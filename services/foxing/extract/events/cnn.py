"""Runs Boros et al.'s CNN, which classifies each word from the window around it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foxing.errors import WrongCall
from foxing.extract.events import folder
from foxing.extract.extractor import Mention
from foxing.extract.tagging import TaggedWord, mentions_of, word_spans
from foxing.extract.trained.spelling import modern
from foxing.extract.trained.viterbi import best_path, forbidden_moves
from foxing.runtime.inference import Network

#: Words on each side of the one that is classified.
REACH = 15
#: The numbers below the first word's.
PADDING, UNKNOWN, FIRST_WORD = range(3)

WORDS_AT_ONCE = 64


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self._numbers = {word: number for number, word in enumerate(words, FIRST_WORD)}

    def __call__(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Their numbers, padded at both ends so that every word has a whole window."""
        numbers = [self._numbers.get(word.lower(), UNKNOWN) for word in words]
        return np.pad(np.array(numbers, np.int64), REACH, constant_values=PADDING)


class CnnTagger:
    def __init__(self, model: Path, described: folder.Description) -> None:
        self._network = Network(model / folder.NETWORK)
        try:
            self._vectors = np.load(model / folder.VECTORS)
        except (OSError, ValueError, EOFError) as error:
            raise WrongCall(f"The model {model} is incomplete or damaged: {error}") from error
        self._vocabulary, self._tags = Vocabulary(described.words), described.tags
        self._moves = forbidden_moves(self._tags)

    def find(self, text: str, language: str) -> Iterator[Mention]:
        spans = word_spans(text)
        tags = self.tag([modern(text[start:end]) for start, end in spans]) if spans else []
        return mentions_of(TaggedWord(*span, *tag) for span, tag in zip(spans, tags, strict=True))

    def tag(self, words: Sequence[str]) -> list[tuple[str, float]]:
        numbers = np.pad(self._vocabulary(words), (0, WORDS_AT_ONCE), constant_values=PADDING)
        runs = (
            self._vectors[numbers[None, at : at + WORDS_AT_ONCE + 2 * REACH]].astype(np.float32)
            for at in range(0, len(words), WORDS_AT_ONCE)
        )
        chances = np.concatenate([self._network(run)[0][0] for run in runs])[: len(words)]
        path = best_path(np.log(chances + 1e-30), self._moves)
        return [(self._tags[tag], float(row[tag])) for tag, row in zip(path, chances, strict=True)]
