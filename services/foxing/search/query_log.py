"""Reads what readers have searched for, and says how much of it OCR errors touch."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from foxing.document.formats.plain import blaming, read_text_file
from foxing.document.formats.rows import NoHeader, Row, parse_rows
from foxing.errors import BadItem, WrongCall
from foxing.search.index import NAME_END
from foxing.search.matching import LEAST_PROBABILITY, phrases_of
from foxing.search.risk import Risk, RiskModel
from foxing.search.searcher import Searcher
from foxing.search.words import Phrase

_QUERY = ("query", "queries", "search_term", "search_query", "keyword", "term", "q")
_COUNT = ("count", "searches", "frequency", "times")
_WHOLE_NUMBER = re.compile(r"\d{1,15}|\d{1,3}([ ,.'\u00a0\u202f]\d{3}){1,4}", re.ASCII)
_LONGEST_NAME = 4
_TAGGED_SHARE = 1 / 3


class Query(msgspec.Struct):
    text: str
    searches: int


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


def read_log(path: Path) -> tuple[list[Query], int]:
    """Each different query, and the number of searches that were skipped."""
    queries: dict[tuple[Phrase, ...], Query] = {}
    skipped = 0
    for text, searches in _entries(path):
        try:
            phrases = tuple(phrases_of(text))
        except WrongCall:
            phrases = ()
        if phrases:
            queries.setdefault(phrases, Query(text, 0)).searches += searches
        else:
            skipped += searches
    if not queries:
        raise BadItem(f"{path} holds no query.")
    return list(queries.values()), skipped


def _entries(path: Path) -> list[tuple[str, int]]:
    text = read_text_file(path)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    # In a plain list, a reader's search for "term" must not be taken for a header.
    is_table = {".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes}
    with blaming(path):
        if is_table or (lines and _is_header(lines[0])):
            try:
                return [(r["query"], _searches(r)) for r in parse_rows(text, [_QUERY], [_COUNT])]
            except NoHeader:
                if re.search(r"[,;\t]", text):
                    raise
    return [(line, 1) for line in lines]


def _is_header(line: str) -> bool:
    try:
        return not list(parse_rows(line, [_QUERY]))
    except NoHeader:
        return False


def _searches(row: Row) -> int:
    if not _WHOLE_NUMBER.fullmatch(count := row["count"] or "1"):
        raise BadItem(f"line {row.line} has the count {count!r}, which is not a whole number")
    return int(re.sub(r"\D", "", count))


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
