"""Scores a system's entities and links against a gold corpus."""

import re
from pathlib import Path
from typing import Any

from foxing.document.formats.corpus import is_table, read_table
from foxing.document.formats.corpus.table import Table
from foxing.document.formats.plain import read_text_file
from foxing.errors import BadItem, WrongCall
from foxing.score.entities.scores import entity_scores


def score_entities(
    gold: str | Path,
    response: str | Path,
    *,
    edition: int | None = None,
    relaxed: str | Path | None = None,
    column: int | None = None,
) -> dict[str, Any]:
    """Return what `foxing score --json` prints."""
    truth, found = (_tagged(Path(path), column) for path in (gold, response))
    is_of_2020 = any(line.startswith("# segment_iiif_link") for line in truth.lines)
    return entity_scores(
        truth,
        found,
        links_by_runs=edition == 2020 if edition else is_of_2020,
        main_ids=_main_ids(Path(relaxed)) if relaxed else {},
    )


def _tagged(path: Path, column: int | None) -> Table:
    if path.is_dir() or not is_table(path):
        raise WrongCall(f"Entities are scored in CoNLL or HIPE files, and {path} is neither.")
    table = read_table(path, column and column - 1)
    if table.tag_column is None:
        raise BadItem(f"{path}: no column holds entity tags; name it with --column")
    return table


def _main_ids(path: Path) -> dict[str, str]:
    """Each line has a main Wikidata id, and then those that count as it."""
    rows = (re.findall(r"\bQ\d+\b", line) for line in read_text_file(path).splitlines())
    return {other: row[0] for row in rows for other in row[1:]}
