"""Ranked search over one state of an index."""

from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from foxing.errors import WrongCall
from foxing.search.dates import period
from foxing.search.expansion import Expander
from foxing.search.habits import stored_habits
from foxing.search.hits import Hit, hit_of
from foxing.search.index import Index, link_word
from foxing.search.keys import intersection
from foxing.search.matching import LEAST_PROBABILITY, Matcher, Term, Values, phrases_of
from foxing.search.words import Phrase


class Expansion(msgspec.Struct):
    """A form in which a term was looked for, besides its own."""

    term: str
    variant: str
    probability: float
    items: int


class Results(msgspec.Struct):
    query: str
    #: The items that match, and those of them that an exact search would find.
    total: int
    exact: int
    expansions: list[Expansion]
    hits: list[Hit]
    notes: list[str]


class Searcher:
    def __init__(self, index: Index) -> None:
        self.index, self.habits = index, stored_habits(index)
        self.expander = Expander(index, self.habits)
        self.matcher = Matcher(index, self.expander)

    def search(
        self,
        query: str = "",
        *,
        phrase: bool = False,
        exact: bool = False,
        min_probability: float = LEAST_PROBABILITY,
        entities: str | Sequence[str] = (),
        since: str | None = None,
        until: str | None = None,
        limit: int = 10,
        offset: int = 0,
    ) -> Results:
        """The items that hold every word and pass every filter, the best first."""
        if limit < 0 or offset < 0 or not 0 < min_probability <= 1:
            raise WrongCall("limit and offset start at 0, and min_probability lies in (0, 1].")
        least = None if exact else min_probability
        terms = [self.matcher.term(each, least) for each in phrases_of(query, whole=phrase)]
        entities = [entities] if isinstance(entities, str) else entities
        names = [self._entity(each, least) for each in entities]
        sets, notes = [each.keys for each in terms + names], []
        if names and not self.index.has_names():
            notes.append("This run has no entities. Run it again with the entities step.")
        if since or until:
            sets.append(self.index.dated(*period(since, until)))
            if undated := self.index.undated():
                notes.append(f"Items left out as they have no date: {undated:,}.")
        if not sets or (query.strip() and not terms):
            raise WrongCall("There is nothing to search for. Give a word, an entity or a date.")

        keys = intersection(sets)
        found_exactly = intersection([keys, *(term.exact for term in terms)])
        ranked_by = terms or names
        if len(terms) > 1 and len(keys):
            # The words count once more where they stand in a row.
            ranked_by = [*terms, self.matcher.term(phrases_of(query, whole=True)[0], None)]
        scores = self.matcher.scores(ranked_by, keys)
        hits = [
            hit_of(
                self.index.item(int(keys[at])),
                *(_forms(terms), _forms(names)),
                *(float(scores[at]), keys[at] in found_exactly),
            )
            for at in _best(scores, offset + limit)[offset:]
        ]
        return Results(query, len(keys), len(found_exactly), expansions_of(terms), hits, notes)

    def _entity(self, name: str, least: float | None) -> Term:
        linked = self.matcher.term((link_word(name.strip()),), None, "names")
        if linked.forms:
            return linked
        if not (phrases := phrases_of(name, whole=True)):
            raise WrongCall(f"--entity takes a name or a link's id, not {name!r}.")
        return self.matcher.term(phrases[0], least, "names")


def expansions_of(terms: Iterable[Term]) -> list[Expansion]:
    return [
        Expansion(" ".join(term.words), " ".join(words), round(probability, 3), len(keys))
        for term in terms
        for words, probability, keys in sorted(term.forms, key=lambda f: -len(f.keys))
        if words != term.words
    ]


def _forms(terms: Iterable[Term]) -> dict[Phrase, float]:
    forms = sorted((form for term in terms for form in term.forms), key=lambda f: f.probability)
    return {form.words: form.probability for form in forms}


def _best(scores: Values, count: int) -> list[int]:
    """Equal scores keep their order, so that pages of results neither overlap nor skip."""
    if not (count := min(count, len(scores))):
        return []
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return list(contenders[np.argsort(-scores[contenders], kind="stable")[:count]])
