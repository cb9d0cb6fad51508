"""The papers' tables, as cells of text, for the page and the terminal."""

from collections.abc import Iterable
from typing import NamedTuple

from foxing.report.study.results import Interval, Row, Study, Tolerance


class Table(NamedTuple):
    heads: list[str]
    rows: list[list[str]]


def points(value: float | None) -> str:
    # Adding zero turns a negative zero positive.
    return "–" if value is None else f"{round(100 * value, 1) + 0:.1f}"


def _with_interval(value: float | None, interval: Interval | None) -> str:
    bounds = f" ({points(interval[0])} to {points(interval[1])})" if interval else ""
    return points(value) + bounds


def error_rates(study: Study) -> Table:
    engines = list(dict.fromkeys(row.engine for row in study.rows))
    rows = {(row.condition, row.engine): row for row in study.rows}
    table = Table(["Condition", *(f"{e} {r} %" for e in engines for r in ("CER", "WER"))], [])
    for condition in study.conditions:
        cells = [condition.name]
        for row in (rows[condition.name, engine] for engine in engines):
            cells += [_with_interval(row.cer, row.cer_interval), points(row.wer)]
        table.rows.append(cells)
    return table


def clean_scores(study: Study) -> Table:
    return Table(
        ["Extractor", "Task", "P", "R", "F1", "Gold"],
        [
            [r.extractor, r.task, *map(points, (r.precision, r.recall, r.f1)), f"{r.tp + r.fn:,}"]
            for r in study.clean
        ],
    )


def noisy_scores(rows: Iterable[Row]) -> Table:
    return Table(
        ["Condition", "CER %", "WER %", "Damaged %", "P", "R", "F1", "δ"],
        [
            [
                row.condition,
                *map(points, (row.cer, row.wer, row.damaged, row.precision, row.recall, row.f1)),
                _with_interval(row.delta, row.delta_interval),
            ]
            for row in rows
        ],
    )


def f1_by_extractor(study: Study, engine: str, task: str) -> Table:
    """With Hamdi's δ: the best F1 on clean text less the best under the condition."""
    clean = [row for row in study.clean if row.task == task]
    table = Table(["Condition", *(row.extractor for row in clean), "δ of the best"], [])
    noisy = [row for row in study.rows if (row.engine, row.task) == (engine, task)]
    best = max(row.f1 or 0 for row in clean)
    table.rows.append(["Clean", *(points(row.f1) for row in clean), ""])
    for condition in study.conditions:
        scores = [row.f1 for row in noisy if row.condition == condition.name]
        loss = min((best - f1 for f1 in scores if f1 is not None), default=None)
        table.rows.append([condition.name, *map(points, scores), points(loss)])
    return table


def series(study: Study) -> dict[tuple[str, str, str], list[Row]]:
    """The rows of each task, engine and extractor."""
    found: dict[tuple[str, str, str], list[Row]] = {}
    for row in study.rows:
        found.setdefault((row.task, row.engine, row.extractor), []).append(row)
    return found


def verdict(tolerance: Tolerance, loss: float) -> str:
    allowed = f"within {100 * loss:g} points"
    excess = f"{tolerance.exceeded_by}, at {points(tolerance.exceeded_at)}%"
    if tolerance.cer is None:
        return f"Not {allowed} even at the lowest CER measured ({excess})."
    kept = f"Stays {allowed} up to a CER of {points(tolerance.cer)}%"
    return (
        f"{kept}, but not under {excess}."
        if tolerance.exceeded_by
        else f"{kept}, the highest measured."
    )
