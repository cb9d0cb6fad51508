"""How much of a query log OCR errors touch."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from foxing.search.index import NAME_END
from foxing.search.matching import LEAST_PROBABILITY, phrases_of
from foxing.search.query_log import Query
from foxing.search.risk import Risk, RiskModel
from foxing.search.searcher import Searcher
from foxing.search.words import Phrase

_LONGEST_NAME = 4
_TAGGED_SHARE = 1 / 3


class QueryRisk(Risk):
    searches: int
    names_entity: bool


class Exposure(msgspec.Struct):
    """Of different queries, and of all the times that they were made."""

    queries: int
    exposed_queries: int
    share_of_queries: float | None
    searches: int
    exposed_searches: int
    share_of_searches: float | None


class LogRisk(msgspec.Struct):
    all: Exposure
    #: Both are None for a run without entities.
    entities: Exposure | None
    others: Exposure | None
    #: Searches with no word, or longer than a query may be.
    skipped: int
    #: Those that hide the most from the most readers come first.
    queries: list[QueryRisk]


def log_risk(searcher: Searcher, queries: Iterable[Query], skipped: int) -> LogRisk:
    model, tagged = RiskModel(searcher), searcher.index.has_names()
    risks = [
        QueryRisk(
            **msgspec.structs.asdict(model(query.text)),
            searches=query.searches,
            names_entity=tagged and _names_entity(searcher, query.text),
        )
        for query in queries
    ]
    risks.sort(key=lambda risk: (-risk.searches * risk.hidden_items, -risk.probability))
    entities, others = (
        _exposure([risk for risk in risks if risk.names_entity == wanted]) if tagged else None
        for wanted in (True, False)
    )
    return LogRisk(_exposure(risks), entities, others, skipped, risks)


def _names_entity(searcher: Searcher, query: str) -> bool:
    """The query lies within a mention, or holds a whole one, in a fair share of its items."""
    (words,) = phrases_of(query, whole=True)
    index, term = searcher.index, searcher.matcher.term
    within = len(term(words, LEAST_PROBABILITY, "names").keys)
    if within and within >= _TAGGED_SHARE * len(term(words, LEAST_PROBABILITY).keys):
        return True
    return any(
        whole >= _TAGGED_SHARE * len(index.holding(run))
        for run in _runs(words)
        if (whole := len(index.holding((NAME_END, *run, NAME_END), "names")))
    )


def _runs(words: Phrase) -> Iterator[Phrase]:
    for length in range(1, min(len(words), _LONGEST_NAME + 1)):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))


def _exposure(risks: Sequence[QueryRisk]) -> Exposure:
    exposed = [risk for risk in risks if risk.exposed]
    searches, exposed_searches = (sum(r.searches for r in each) for each in (risks, exposed))
    return Exposure(
        *(len(risks), len(exposed), len(exposed) / len(risks) if risks else None),
        *(searches, exposed_searches, exposed_searches / searches if searches else None),
    )
