"""The noisy channel: how likely it is that one string is read as another."""

import functools
from collections.abc import Callable, Iterator, Mapping
from math import inf, log
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from foxing.document.confusions import ConfusionModel


class _Chances(NamedTuple):
    substitution: float
    deletion: float
    insertion: float


#: Of one particular edit that the model never saw.
UNSEEN = _Chances(substitution=1e-4, deletion=5e-4, insertion=3e-5)
# Added to a pattern's occurrences: one that was seen once and misread once is not always misread.
_DOUBT = 100
_LONGEST_PATTERN = 3

# Shapes that engines take for each other in roman type and Fraktur, whatever a small model saw.
_LOOK_ALIKES = (
    "e c o, a o, a e, a s, e s, n u, n a, a u, n ii ri li it, u ii ti, m rn in ni nn iu, h b, h n, "
    "h li, h k, b o, d cl, w vv, v y, v u, r t, r i, r x, r n, t f l i, i j, f s, s l, g q, g y, "
    "l 1 i I !, o 0 O, s 5 S 8, B 8, B R, B V, B E, E F, C G, C O, C E, G S, D O, O Q, I J, I T, "
    "H N, N R, M N, K R, U V, U A, H II, P F, e é è ê, a à â ä, o ö ô, u ü ù û, i î ï, c ç, ü ii"
)
_LOOK_ALIKE = 1e-3


class Channel:
    """Costs are negative natural logarithms of probabilities, so they add up.

    `fold` is applied to the model's patterns. Strings that are passed in must be folded alike.
    """

    def __init__(self, model: ConfusionModel, fold: Callable[[str], str] = str) -> None:
        counts, occurrences = model.folded(fold)
        chances = {(fold(one), fold(other)): _LOOK_ALIKE for one, other in _look_alikes()}
        for edit, count in counts.items():
            chances[edit] = chances.get(edit, 0) + count / (occurrences[edit[0]] + _DOUBT)
        self._set(chances)

    @classmethod
    def from_chances(cls, chances: Mapping[tuple[str, str], float], noise: float = 1) -> "Channel":
        """From the probability of each edit. Those of unseen edits are multiplied by `noise`."""
        channel = cls.__new__(cls)
        channel._set(chances, noise)
        return channel

    def _set(self, chances: Mapping[tuple[str, str], float], noise: float = 1) -> None:
        self._unseen = [-log(chance * noise) for chance in UNSEEN]
        #: The probability of each known edit, by the reference's side and the output's.
        self.chances = {edit: p for edit, p in chances.items() if edit[0] != edit[1] and p > 0}
        #: The cost of each known edit: `edits[reference][output]`.
        self.edits: dict[str, dict[str, float]] = {}
        self._error_rates: dict[str, float] = {}
        for (reference, output), chance in self.chances.items():
            self.edits.setdefault(reference, {})[output] = -log(min(chance, 1))
            self._error_rates[reference] = self._error_rates.get(reference, 0) + chance
        # Words differ in few ways once their common ends are cut off.
        self._cheapest = functools.lru_cache(maxsize=1 << 18)(self._search)

    def cost(self, reference: str, output: str) -> float:
        """The cost of the likeliest edits that turn `reference` into `output`; 0 if they are equal.

        It is relative to a right reading: the full cost is this plus `cost_intact(reference)`.
        """
        return self._cheapest(*differing(reference, output))

    def cost_intact(self, reference: str) -> float:
        """The cost of being read without any error: the number of errors to expect."""
        rate = self._error_rates.get
        return rate("", 0) * len(reference) + sum(rate(each, 0) for each in patterns(reference))

    def _search(self, reference: str, output: str) -> float:
        substitution, deletion, insertion = self._unseen
        width = len(output)
        pieces = [
            [(output[j:k], k) for k in range(j, min(j + _LONGEST_PATTERN, width) + 1)]
            for j in range(width + 1)
        ]
        best = [[inf] * (width + 2) for _ in range(len(reference) + 2)]
        best[0][0] = 0.0
        for i in range(len(reference) + 1):
            row, below, letter = best[i], best[i + 1], reference[i : i + 1]
            known = [
                (outputs, best[k])
                for k in range(i, min(i + _LONGEST_PATTERN, len(reference)) + 1)
                if (outputs := self.edits.get(reference[i:k]))
            ]
            for j in range(width + 1):
                here = row[j]
                step = here if letter == output[j : j + 1] else here + substitution
                if step < below[j + 1]:
                    below[j + 1] = step
                if here + deletion < below[j]:
                    below[j] = here + deletion
                if here + insertion < row[j + 1]:
                    row[j + 1] = here + insertion
                for outputs, target in known:
                    for piece, k in pieces[j]:
                        if piece in outputs and here + outputs[piece] < target[k]:
                            target[k] = here + outputs[piece]
        return best[len(reference)][width]


def differing(reference: str, output: str) -> tuple[str, str]:
    """The two strings, less the start and the end that they share."""
    start = Prefix.similarity(reference, output)
    reference, output = reference[start:], output[start:]
    end = Postfix.similarity(reference, output)
    return reference[: len(reference) - end], output[: len(output) - end]


def patterns(text: str) -> Iterator[str]:
    """Each run of one to three characters."""
    for size in range(1, _LONGEST_PATTERN + 1):
        for start in range(len(text) - size + 1):
            yield text[start : start + size]


def _look_alikes() -> Iterator[tuple[str, str]]:
    for group in _LOOK_ALIKES.split(", "):
        shapes = group.split()
        yield from ((one, other) for one in shapes for other in shapes if one != other)
