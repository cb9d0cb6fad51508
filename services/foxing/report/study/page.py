"""A study as one HTML page, with no script and nothing to fetch."""

import base64
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files

from foxing.report.study import tables
from foxing.report.study.plot import f1_against_cer
from foxing.report.study.results import Study
from foxing.report.study.tables import Table

_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
"""
_SHOWN_FAILURES = 100


def study_page(study: Study, samples: Mapping[str, bytes | None]) -> str:
    title = escape(f"Study of {study.corpus}")
    style = files(__package__).joinpath("study.css").read_text()
    parts = [
        f"{_HEAD}<title>{title}</title><style>{style}</style><h1>{title}</h1>",
        *_summary(study),
        "<h2>OCR errors</h2>",
        _table(tables.error_rates(study)),
        "<h2>On the clean text</h2>",
        _table(tables.clean_scores(study)),
        *_tasks(study),
        *_conditions(study, samples),
        *_method(study),
    ]
    return "\n".join(parts)


def _table(table: Table) -> str:
    head = "".join(f"<th>{escape(name)}" for name in table.heads)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) + "\n" for row in table.rows
    )
    return f"<table><thead><tr>{head}<tbody>{body}</table>"


def _summary(study: Study) -> Iterator[str]:
    kind = "printed pages" if study.style else "real scans"
    yield f"<p>{study.tokens:,} tokens on {study.pages:,} {kind}. δ is F1 on the clean text less"
    yield "F1 on the text as read, in points. Brackets hold 95% intervals, from resampling pages."
    if not study.annotated:
        yield "The texts have no labels, so each extractor is scored against what it finds in the "
        yield "clean text. That overstates the loss: a change counts even where it mends a mistake."
    if study.failures:
        yield f'<p class="warning">{len(study.failures):,} failed, and count in no figure.</p>'
        listed = [[each.name, each.error] for each in study.failures[:_SHOWN_FAILURES]]
        yield f'<div class="prose">{_table(Table(["Failed", "Cause"], listed))}</div>'
    yield "<h2>How good the OCR must be</h2>"
    verdicts = [
        [each.task, each.engine, each.extractor, tables.verdict(each, study.loss)]
        for each in study.tolerances
    ]
    heads = ["Task", "Engine", "Extractor", "Loss of F1"]
    yield f'<div class="prose">{_table(Table(heads, verdicts))}</div>'


def _tasks(study: Study) -> Iterator[str]:
    series = tables.series(study)
    for task, engine in dict.fromkeys(key[:2] for key in series):
        own = {key[2]: rows for key, rows in series.items() if key[:2] == (task, engine)}
        clean = {row.extractor: row for row in study.clean if row.task == task}
        yield f"<h2>{escape(task.capitalize())}, as read by {escape(engine)}</h2>"
        yield f1_against_cer({name: [clean[name], *rows] for name, rows in own.items()})
        if len(own) > 1:
            yield _table(tables.f1_by_extractor(study, engine, task))
        for extractor, rows in own.items():
            yield f"<details{' open' * (len(own) == 1)}><summary>{escape(extractor)}</summary>"
            yield f"{_table(tables.noisy_scores(rows))}</details>"


def _conditions(study: Study, samples: Mapping[str, bytes | None]) -> Iterator[str]:
    yield '<h2>Conditions</h2><div class="samples">'
    for condition in study.conditions:
        name = escape(condition.name)
        yield "<figure>"
        if sample := samples.get(condition.name):
            data = base64.b64encode(sample).decode()
            yield f'<img alt="Print under {name}" src="data:image/png;base64,{data}">'
        yield f"<figcaption><b>{name}</b> {escape(condition.effects or 'no damage')}</figure>"
    yield "</div>"


def _method(study: Study) -> Iterator[str]:
    facts = {"Languages": study.languages, "Seed": study.seed, "Profile": study.profile}
    facts |= {name.replace("_", " ").capitalize(): v for name, v in (study.style or {}).items()}
    rows = [
        [name, ", ".join(value) if isinstance(value, list) else str(value)]
        for name, value in facts.items()
        if value or name == "Seed"
    ]
    rows += [
        [each.stage.capitalize(), f"{each.component} {each.version} {each.model}"]
        for each in study.makers
        if each.model
    ]
    yield f'<h2>Settings</h2><div class="prose">{_table(Table(["Setting", "Value"], rows))}</div>'
