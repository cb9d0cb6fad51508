"""Counts a text's words, capitals and pairs, and makes a language model's arrays of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from foxing.language.model import UNIT, class_of, pair_name
from foxing.language.pairs import Pairs
from foxing.language.plain import PlainText

PairCounts = Mapping[tuple[str, str], float]


class Counts:
    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        # Of the words that follow a word or a comma, whose capital is thus their own.
        self._within: Counter[str] = Counter()
        self._capitalised: Counter[str] = Counter()

    def add(self, text: str) -> None:
        units = UNIT.findall(PlainText(text).text)
        names = [pair_name(unit.lower()) for unit in units]
        self.words.update(filter(str.isalpha, names))
        self.pairs.update(pairwise(names))
        within = [
            unit
            for before, unit in pairwise(units)
            if (before.isalpha() or before == ",") and not unit[1:].isupper()
        ]
        self._within.update(unit.lower() for unit in within)
        self._capitalised.update(unit.lower() for unit in within if unit[0].isupper())

    def __add__(self, other: "Counts") -> "Counts":
        both = Counts()
        for name, counter in vars(self).items():
            setattr(both, name, counter + getattr(other, name))
        return both

    def words_among(self, words: Iterable[str]) -> Counter[str]:
        return Counter({word: self.words[word] for word in words})

    def capital_share(self, word: str, expected: float) -> float:
        return (self._capitalised[word] + expected) / (self._within[word] + 1)

    def pair_tables(
        self,
        frequencies: Mapping[str, float],
        common_words: frozenset[str],
        listed: PairCounts | None = None,
    ) -> tuple[Pairs, Pairs]:
        """Of words, and of their classes. `listed` holds a far larger text's commonest pairs."""
        rights: Counter[str] = Counter()
        classes: Counter[tuple[str, str]] = Counter()
        for (left, right), count in self.pairs.items():
            rights[right] += count
            classes[class_of(left, common_words), class_of(right, common_words)] += count
        shares = {name: count / rights.total() for name, count in rights.items()}
        class_shares: dict[str, float] = {}
        for name, share in shares.items():
            kind = class_of(name, common_words)
            class_shares[kind] = class_shares.get(kind, 0) + share
        known = {name: share for name, share in shares.items() if not name.isalpha()}
        known |= frequencies

        def table(counts: PairCounts, uncounted: Mapping[str, float] | None = None) -> Pairs:
            kept = {pair: n for pair, n in counts.items() if pair[0] in known and pair[1] in known}
            return Pairs.of(kept, known.__getitem__, uncounted)

        words = table(self.pairs)
        if listed:
            words = words.mixed_with(table(listed, _uncounted(listed, frequencies)), 0.5)
        return words, Pairs.of(classes, class_shares.__getitem__)


def _uncounted(listed: PairCounts, frequencies: Mapping[str, float]) -> dict[str, float]:
    counted: dict[str, float] = {}
    for (left, _), count in listed.items():
        counted[left] = counted.get(left, 0) + count
    # Such a list holds about this share of its text's pairs.
    length = sum(counted.values()) / 0.7
    return {
        left: max(length * frequencies.get(left, 0) - count, 0.1 * count)
        for left, count in counted.items()
    }
