"""The CNN's vocabulary, and the vectors that its words start with."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from foxing.errors import BadItem, WrongCall
from foxing.extract.events.cnn import FIRST_WORD
from foxing.extract.training.passages import Passage

_MOST_PRETRAINED = 100_000
_SIZE, _SPREAD = 300, 0.25


def first_vectors(passages: Sequence[Passage], file: Path | None) -> tuple[list[str], Tensor]:
    """Random, but for the words of `file`, which has word2vec's or GloVe's text format."""
    counts = Counter(word.lower() for passage in passages for word in passage.words)
    pretrained = _read(file) if file else {}
    words = sorted({*counts, *pretrained})
    size = len(next(iter(pretrained.values()))) if pretrained else _SIZE
    table = torch.randn(FIRST_WORD + len(words), size) * _SPREAD
    if pretrained:
        given = torch.from_numpy(np.stack(list(pretrained.values())))
        numbers = {word: number for number, word in enumerate(words, FIRST_WORD)}
        table[[numbers[word] for word in pretrained]] = given / given.std() * _SPREAD
    return words, table


def _read(file: Path) -> dict[str, np.ndarray]:
    """Such files list the commonest words first, and run to gigabytes."""
    vectors: dict[str, np.ndarray] = {}
    try:
        with file.open(encoding="utf-8-sig") as lines:
            for word, *values in (line.rstrip().split(" ") for line in lines):
                if len(values) > 1:
                    vectors.setdefault(word.lower(), np.array(values, np.float32))
                if len(vectors) == _MOST_PRETRAINED:
                    break
    except OSError as error:
        raise WrongCall(f"{file} cannot be read: {error.strerror}.") from error
    except ValueError:
        vectors = {}
    if len(set(map(len, vectors.values()))) != 1:
        raise BadItem(f"{file}: each line must hold a word and the same count of numbers, in UTF-8")
    return vectors
