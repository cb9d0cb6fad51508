"""Misreads words at random, by a table of edits."""

import random
from collections.abc import Mapping
from itertools import accumulate

from foxing.document.channel import patterns

#: For each printed pattern: what it may be read as, and the weight of each.
Edits = Mapping[str, tuple[list[str], list[float]]]

_LIKELIEST_ERROR = 0.6


def edits_of(chances: Mapping[tuple[str, str], float]) -> Edits:
    edits: dict[str, tuple[list[str], list[float]]] = {}
    for (printed, read), chance in chances.items():
        reads, weights = edits.setdefault(printed, ([], []))
        reads.append(read)
        weights.append(chance)
    return edits


class Habits:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._totals = {printed: sum(weights) for printed, (_, weights) in edits.items()}

    def scale_for(self, text: str, rate: float) -> float:
        """What the weights are multiplied by to give `rate` errors a character in this text."""
        weight = sum(self._totals.get(each, 0) for each in [*patterns(text), *[""] * len(text)])
        return rate * len(text) / weight if weight else 0.0

    def misread(self, word: str, scale: float, chance: random.Random) -> str:
        read, place = "", 0
        while place < len(word):
            pieces = list(dict.fromkeys(word[place : place + size] for size in range(4)))
            bounds = list(accumulate(self._totals.get(piece, 0) * scale for piece in pieces))
            if chance.random() < min(bounds[-1], _LIKELIEST_ERROR):
                (piece,) = chance.choices(pieces, cum_weights=bounds)
                read += chance.choices(*self._edits[piece])[0]
                place += len(piece)
            else:
                read += word[place]
                place += 1
        return read
