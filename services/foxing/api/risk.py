"""Which terms an exact search of a run's folder is likely to miss."""

from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from foxing.api.search import SearchIndex
from foxing.search.exposure import LogRisk, log_risk
from foxing.search.query_log import read_log
from foxing.search.risk import Risk, RiskModel


def risk(folder: str | Path, terms: str | Iterable[str]) -> list[Risk]:
    """In the terms' order."""
    with SearchIndex(folder) as index, index.searcher() as searcher:
        return list(map(RiskModel(searcher), [terms] if isinstance(terms, str) else terms))


def risk_of_log(folder: str | Path, log: str | Path) -> LogRisk:
    """`log` has a query a line, or is a table with the columns `query` and, if wished, `count`."""
    queries, skipped = read_log(Path(log))
    with SearchIndex(folder) as index, index.searcher() as searcher:
        shown = tqdm(queries, unit="query", disable=None, delay=2, leave=False)
        return log_risk(searcher, shown, skipped)
