"""Reads what readers have searched for."""

import re
from pathlib import Path

import msgspec

from foxing.document.formats.plain import blaming, read_text_file
from foxing.document.formats.rows import NoHeader, Row, parse_rows, whole_number
from foxing.errors import BadItem, WrongCall
from foxing.search.matching import phrases_of
from foxing.search.words import Phrase

_QUERY = ("query", "queries", "search_term", "search_query", "keyword", "term", "q")
_COUNT = ("count", "searches", "frequency", "times")
_TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt")


class Query(msgspec.Struct):
    text: str
    searches: int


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
                rows = parse_rows(text, [_QUERY], [_COUNT])
                return _without_total([(row["query"], _searches(row)) for row in rows])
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
    if (count := whole_number(row["count"] or "1")) is None:
        raise BadItem(
            f"line {row.line} has the count {row['count']!r}, which is not a whole number"
        )
    return count


def _without_total(entries: list[tuple[str, int]]) -> list[tuple[str, int]]:
    *others, (name, count) = entries or [("", 0)]
    is_total = name.casefold().rstrip(":") in _TOTALS and count == sum(n for _, n in others) > 1
    return others if is_total else entries
