"""Which items hold a term, as it is typed or misread, and how strongly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.errors import WrongCall
from foxing.search.expansion import MOST_VARIANTS, Expander
from foxing.search.index import REPEATS, Index
from foxing.search.keys import Keys, intersection, lengths_of, places_in, union
from foxing.search.words import Phrase, Words

Values = NDArray[np.float64]

#: A variant is searched for if it is at least this likely to stand for the term.
LEAST_PROBABILITY = 0.4
MAX_QUERY_WORDS = 64
MAX_QUERY_CHARACTERS = 2000

# Okapi BM25's usual settings.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# The rest of a phrase multiplies the odds of a variant by this.
_VOUCHING = 10


class Form(NamedTuple):
    """One way in which a term stands in the collection."""

    words: Phrase
    probability: float
    keys: Keys


class Term(NamedTuple):
    """A word, or words that must stand in a row."""

    words: Phrase
    forms: list[Form]

    @property
    def exact(self) -> Keys:
        return union(form.keys for form in self.forms if form.words == self.words)

    @property
    def keys(self) -> Keys:
        return union(form.keys for form in self.forms)

    def certainty(self, keys: Keys) -> Values:
        """For each item, the probability of the surest form that it holds."""
        surest = np.zeros(len(keys))
        for form in sorted(self.forms, key=lambda form: form.probability):
            surest[places_in(form.keys, keys)] = form.probability
        return surest


def phrases_of(query: str, *, whole: bool = False) -> list[Phrase]:
    """What has no space in it, such as `Saint-Malo`, is one phrase. No character is an operator."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise WrongCall(f"A query may have {MAX_QUERY_CHARACTERS:,} characters.")
    if any("\ud800" <= character <= "\udfff" for character in query):
        raise WrongCall("The query is not UTF-8 text. Check the terminal's encoding.")
    pieces = [query] if whole else Words(query).reading.text.split()
    phrases = [phrase for piece in pieces if (phrase := tuple(Words(piece).folded))]
    if sum(map(len, phrases)) > MAX_QUERY_WORDS:
        raise WrongCall(f"A query may have {MAX_QUERY_WORDS} words.")
    return list(dict.fromkeys(phrases))


class Matcher:
    def __init__(self, index: Index, expander: Expander) -> None:
        self._index, self._expander, self._totals = index, expander, index.totals()

    def term(self, words: Phrase, least: float | None, table: str = "body") -> Term:
        """With the forms that are at least so probable; with None, only as it is typed."""
        forms = [self._as_typed(words, table)]
        if least is not None:
            forms += self._misread(words, least, table)
            if len(words) > 1:
                # A space may be lost, and a hyphen at a line's end is.
                forms += self._forms_of("".join(words), least, table)
        best: dict[Phrase, Form] = {}
        for form in sorted(forms, key=lambda form: -form.probability):
            if len(form.keys):
                best.setdefault(form.words, form)
        return Term(words, list(best.values()))

    def scores(self, terms: Sequence[Term], keys: Keys) -> Values:
        """BM25. A term's forms share one rarity, so that a misreading is no rare prize."""
        mean_length = max(self._totals.words, 1) / max(self._totals.items, 1)
        norms = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths_of(keys) / mean_length)
        scores = np.zeros(len(keys))
        for term in terms:
            holding, times = len(term.keys), self._times(term, keys)
            rarity = np.log1p((self._totals.items - holding + 0.5) / (holding + 0.5))
            scores += rarity * times * (_SATURATION + 1) / (times + norms)
        return scores

    def _times(self, term: Term, keys: Keys) -> Values:
        times = np.zeros(len(keys))
        for form in term.forms:
            times[places_in(form.keys, keys)] += form.probability
            for before, level in zip((1, *REPEATS), REPEATS, strict=False):
                if not len(more := self._index.repeating(form.words, level)):
                    break
                times[places_in(more, keys)] += form.probability * (level - before)
        return times

    def _forms_of(self, word: str, least: float, table: str) -> list[Form]:
        return [self._as_typed((word,), table), *self._variants(word, least, table)]

    def _as_typed(self, words: Phrase, table: str) -> Form:
        return Form(words, 1.0, self._index.holding(words, table))

    def _variants(self, word: str, least: float, table: str) -> list[Form]:
        return [
            Form(each.words, each.probability, self._index.holding(each.words, table))
            for each in self._expander.variants(word)
            if each.probability >= least
        ]

    def _misread(self, words: Phrase, least: float, table: str) -> list[Form]:
        if len(words) == 1:
            return self._variants(words[0], least, table)
        choices = [self._forms_of(word, least / _VOUCHING, table) for word in words]
        possible = intersection(union(form.keys for form in forms) for forms in choices)
        starts = [Form((), 1.0, possible)]
        for forms in choices:
            longer = [
                Form(joined, start.probability * _vouched(form.probability), keys)
                for start in starts
                for form in forms
                if len(intersection([form.keys, start.keys]))
                for joined in [start.words + form.words]
                if len(keys := intersection([self._index.holding(joined, table), possible]))
            ]
            longer.sort(key=lambda form: -form.probability * len(form.keys))
            starts = [form for form in longer if form.probability >= least][: 2 * MOST_VARIANTS]
        return starts


def _vouched(probability: float) -> float:
    return _VOUCHING * probability / (1 + (_VOUCHING - 1) * probability)
