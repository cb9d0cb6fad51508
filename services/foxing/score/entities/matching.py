"""Pairs one document's predicted mentions with its gold ones, and counts the outcome."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple


class Labelled(NamedTuple):
    """A mention, counted in tokens. Its labels are a type, or links with the best first."""

    start: int
    end: int
    text: str
    labels: tuple[str, ...]


class Counts(NamedTuple):
    tp: int = 0
    fp: int = 0
    fn: int = 0

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp) if self.tp else 0.0

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn) if self.tp else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.tp / (2 * self.tp + self.fp + self.fn) if self.tp else 0.0

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def correct_labels(gold: Sequence[Labelled], found: Sequence[Labelled], strict: bool) -> list[str]:
    """The gold label of each prediction that is right.

    From left to right, a prediction takes the first free gold mention that it overlaps, even if
    its label is wrong. Neither side's mentions overlap one another.
    """
    ends = [mention.end for mention in gold]
    correct, first_free = [], 0
    for start, end, text, labels in found:
        at = max(bisect_right(ends, start), first_free)
        if at < len(gold) and gold[at].start < end:
            first_free = at + 1
            same_span = gold[at][:3] == (start, end, text)
            if gold[at].labels[0] in labels and (same_span or not strict):
                correct.append(gold[at].labels[0])
    return correct


@dataclass
class Tally:
    strict: bool
    documents: list[Counts] = field(default_factory=list)
    _by_label: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, gold: Sequence[Labelled], found: Sequence[Labelled]) -> None:
        correct = correct_labels(gold, found, self.strict)
        self.documents.append(_counts(len(correct), len(found), len(gold)))
        self._by_label["correct"].update(correct)
        self._by_label["gold"].update(mention.labels[0] for mention in gold)
        self._by_label["found"].update(mention.labels[0] for mention in found)

    def micro(self) -> Counts:
        return Counts(*map(sum, zip(*self.documents, strict=True)))

    def macro(self) -> dict[str, float]:
        """Means over documents, each leaving out those for which it is undefined."""
        predicted = [each for each in self.documents if each.tp + each.fp]
        return {
            "precision": _mean(each.precision for each in predicted),
            "recall": _mean(each.recall for each in self.documents if each.tp + each.fn),
            "f1": _mean(each.f1 for each in predicted if each.tp + each.fn),
        }

    def by_type(self) -> dict[str, Counts]:
        correct, found, gold = (self._by_label[side] for side in ("correct", "found", "gold"))
        return {
            kind: _counts(correct[kind], found[kind], gold[kind]) for kind in sorted(gold | found)
        }


def _counts(correct: int, found: int, gold: int) -> Counts:
    return Counts(correct, found - correct, gold - correct)


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0.0])
