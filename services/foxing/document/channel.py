"""The noisy channel: how likely it is that one string is read as another."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from math import inf, log

from foxing.document.confusions import ConfusionModel

# The chances of one particular edit that the model never saw.
_UNSEEN_SUBSTITUTION = 1e-4
_UNSEEN_DELETION = 5e-4
_UNSEEN_INSERTION = 3e-5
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
        counts: Counter[tuple[str, str]] = Counter()
        for (reference, output), count in model.counts.items():
            counts[fold(reference), fold(output)] += count
        occurrences: Counter[str] = Counter()
        for reference in {reference for reference, _ in model.counts}:
            occurrences[fold(reference)] += model.occurrences(reference)
        chances = {(fold(one), fold(other)): _LOOK_ALIKE for one, other in _look_alikes()}
        for edit, count in counts.items():
            chances[edit] = chances.get(edit, 0) + count / (occurrences[edit[0]] + _DOUBT)
        self._set(chances)

    @classmethod
    def from_chances(cls, chances: Mapping[tuple[str, str], float]) -> "Channel":
        """From the probability of each edit, by the reference's side and the output's."""
        channel = cls.__new__(cls)
        channel._set(chances)
        return channel

    def _set(self, chances: Mapping[tuple[str, str], float]) -> None:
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
        start, shorter = 0, min(len(reference), len(output))
        while start < shorter and reference[start] == output[start]:
            start += 1
        end = 0
        while end < shorter - start and reference[~end] == output[~end]:
            end += 1
        return self._cheapest(
            reference[start : len(reference) - end], output[start : len(output) - end]
        )

    def cost_intact(self, reference: str) -> float:
        """The cost of being read without any error: the number of errors to expect."""
        rate = self._error_rates.get
        return rate("", 0) * len(reference) + sum(rate(each, 0) for each in patterns(reference))

    def _search(self, reference: str, output: str) -> float:
        substitution, deletion, insertion = _UNSEEN_COSTS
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


_UNSEEN_COSTS = tuple(-log(p) for p in (_UNSEEN_SUBSTITUTION, _UNSEEN_DELETION, _UNSEEN_INSERTION))


def patterns(text: str) -> Iterator[str]:
    """Each run of one to three characters."""
    for size in range(1, _LONGEST_PATTERN + 1):
        for start in range(len(text) - size + 1):
            yield text[start : start + size]


def _look_alikes() -> Iterator[tuple[str, str]]:
    for group in _LOOK_ALIKES.split(", "):
        shapes = group.split()
        yield from ((one, other) for one in shapes for other in shapes if one != other)
