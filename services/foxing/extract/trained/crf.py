"""The feature CRF: each word is known by its letters and its neighbours alone."""

import re
from collections.abc import Sequence
from pathlib import Path

from foxing.errors import needs_extra
from foxing.extract.trained import folder

with needs_extra("train", "The feature CRF"):
    import pycrfsuite

_REPEATS = re.compile(r"(.)\1+")
_REACH = 4


def features(words: Sequence[str]) -> list[list[str]]:
    """After Finkel et al.'s, which CoreNLP uses: words, shapes, affixes and the words nearby."""
    lower = ["", "", *(word.lower() for word in words), "", ""]
    shapes = ["", "", *map(_shape, words), "", ""]
    return [
        [
            *(f"word{step}={lower[at + step]}" for step in range(-2, 3)),
            *(f"shape{step}={shapes[at + step]}" for step in range(-1, 2)),
            f"shapes={' '.join(shapes[at - 1 : at + 2])}",
            f"after={lower[at - 1]} {shapes[at]}",
            *(f"prefix={word[:size]}" for size in range(2, min(len(word), 6))),
            *(f"suffix={word[-size:]}" for size in range(2, min(len(word), 6))),
            *(f"left={near}" for near in lower[max(at - _REACH, 0) : at]),
            *(f"right={near}" for near in lower[at + 1 : at + 1 + _REACH]),
        ]
        for at, word in enumerate(words, 2)
    ]


def _shape(word: str) -> str:
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1\1", "".join(classes))


class CrfTagger:
    def __init__(self, model: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(model / folder.CRF))

    def __call__(self, words: Sequence[str]) -> list[tuple[str, float]]:
        tags = self._tagger.tag(features(words))
        return [(tag, self._tagger.marginal(tag, at)) for at, tag in enumerate(tags)]
