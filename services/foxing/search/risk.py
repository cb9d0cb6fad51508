"""How much of a term an exact search misses."""

from collections import defaultdict
from collections.abc import Mapping
from math import exp, log, log1p, prod

import msgspec
import numpy as np

from foxing.document.channel import patterns
from foxing.errors import WrongCall
from foxing.search.keys import intersection
from foxing.search.matching import LEAST_PROBABILITY, phrases_of
from foxing.search.searcher import Expansion, Searcher, expansions_of

# The share of a word's misreadings that show as its variants.
_VISIBLE = 0.7
# Misreadings of a word, for each that its letters' single edits predict.
_ALL_ERRORS = 1.5
# What its letters say of a word weighs as much as this many occurrences.
_PRIOR_OCCURRENCES = 1
_FAINT = 0.05


class Risk(msgspec.Struct):
    term: str
    #: Of its rarest word, as it is typed.
    occurrences: int
    #: That an exact search misses any one printed occurrence.
    probability: float
    #: Chiron's indicator, which only ranks terms. For several words, their highest.
    indicator: float
    #: The items that an exact search finds, and how many more its variants are expected to.
    items: int
    hidden_items: float
    #: An exact search more likely than not misses an item.
    exposed: bool
    variants: list[Expansion]


class RiskModel:
    def __init__(self, searcher: Searcher) -> None:
        self._matcher, self._expander = searcher.matcher, searcher.expander
        self._errors = pattern_errors({(a, b): n for a, b, _, n in searcher.habits.edits})

    def __call__(self, query: str) -> Risk:
        if not (phrases := phrases_of(query)):
            raise WrongCall(f"{query!r} holds no word.")
        words = [word for phrase in phrases for word in phrase]
        counts = {word: self._expander.count(word) for word in words}
        terms = [self._matcher.term(phrase, LEAST_PROBABILITY) for phrase in phrases]
        exact = intersection(term.exact for term in terms)
        hidden = np.setdiff1d(intersection(term.keys for term in terms), exact, assume_unique=True)
        chances = np.prod([term.certainty(hidden) for term in terms], axis=0)
        return Risk(
            term=query,
            occurrences=min(counts.values()),
            probability=round(1 - prod(1 - self.probability(word) for word in words), 5),
            indicator=round(max(indicator(word, n, self._errors) for word, n in counts.items()), 5),
            items=len(exact),
            hidden_items=round(float(chances.sum()), 2),
            exposed=bool(np.prod(1 - chances) <= 0.5),
            variants=expansions_of(terms),
        )

    def probability(self, word: str) -> float:
        """What the word's letters predict, moved by the variants that the collection holds."""
        predicted = 1 - exp(-_ALL_ERRORS * self._expander.channel.cost_intact(word))
        variants = self._expander.variants(word)
        seen = sum(each.probability * each.times for each in variants if each.probability > _FAINT)
        visible = (seen + _PRIOR_OCCURRENCES * _VISIBLE * predicted) / (
            seen + self._expander.count(word) + _PRIOR_OCCURRENCES
        )
        return 1 - (1 - visible) * (1 - (1 - _VISIBLE) * predicted)


def pattern_errors(counts: Mapping[tuple[str, str], float]) -> dict[str, float]:
    """How often each pattern was misread, in whatever way."""
    errors: dict[str, float] = defaultdict(float)
    for (pattern, output), count in counts.items():
        if pattern != output:
            errors[pattern] += count
    return errors


def indicator(word: str, count: int, errors: Mapping[str, float]) -> float:
    """Chiron et al. (2017), equation 1. A word seen less than twice counts as seen twice."""
    exposure = sum(log1p(errors.get(pattern, 0)) for pattern in patterns(word))
    return exposure / (log(max(count, 2)) * len(word) ** 2)
