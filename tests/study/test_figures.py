import csv

import msgspec
import pytest

from foxing.report.study.figures import Errors, Unit, clean_row, noisy_row, tolerances
from foxing.report.study.files import write_study
from foxing.report.study.results import Condition, Study

CLEAN = {(0, page): Unit(tp=10 + page, fn=page % 2, mentions=10) for page in range(20)}


def row_of(units):
    return noisy_row("worn", "engine", "tagger", "entities", Errors(), units, CLEAN)


def test_the_interval_is_paired_and_holds_the_loss():
    assert row_of(CLEAN).delta_interval == (0, 0)
    worse = {
        key: unit._replace(tp=unit.tp - key[1] % 4, fn=unit.fn + key[1] % 4)
        for key, unit in CLEAN.items()
    }
    row = row_of(worse)
    assert row.delta == pytest.approx(780 / 790 - 720 / 760)
    low, high = row.delta_interval
    assert 0.02 < low < row.delta < high < 0.06


def test_a_page_that_failed_is_left_out_of_the_clean_side_too():
    row = row_of({key: CLEAN[key] for key in [(0, 1), (0, 3)]})
    assert (row.delta, row.delta_interval) == (0, None)
    assert (row_of({}).f1, row_of({}).delta, row_of({}).cer) == (None, None, None)


def test_the_tolerance_stops_at_the_first_condition_that_loses_too_much():
    points = {"a": (0.01, 0.01), "b": (0.02, 0.05), "c": (0.03, 0.09), "d": (0.04, 0.02)}
    rows = [
        msgspec.structs.replace(row_of(CLEAN), condition=name, cer=cer, delta=delta)
        for name, (cer, delta) in points.items()
    ]
    found = [tolerances(rows, loss)[0] for loss in (0, 0.05, 0.1)]
    assert [(each.cer, each.exceeded_by) for each in found] == [
        (None, "a"),
        (0.02, "c"),
        (0.04, None),
    ]


def test_names_stay_text_in_the_page_and_the_spreadsheet(tmp_path):
    name = '=1+<script>"'
    row = msgspec.structs.replace(row_of(CLEAN), condition=name, extractor=name, cer=0.1)
    study = Study(
        corpus=name,
        languages=[],
        texts=1,
        tokens=1,
        pages=1,
        seed=0,
        annotated=True,
        profile="strict",
        style={"fonts": [name]},
        loss=0.05,
        conditions=[Condition(name, name)],
        failures=[],
        makers=[],
        cpu_seconds={},
        clean=[clean_row(name, "entities", CLEAN)],
        rows=[row],
        tolerances=tolerances([row], 0.05),
    )
    write_study(study, {name: b"png"}, tmp_path)
    assert "<script" not in (tmp_path / "report.html").read_text()
    with (tmp_path / "study.csv").open(encoding="utf-8-sig") as file:
        assert [line["condition"] for line in csv.DictReader(file)] == ["clean", f"'{name}"]
