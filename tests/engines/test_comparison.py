import json
import shutil

import pytest

from foxing.api.engine_comparison import compare_engines
from foxing.errors import WrongCall
from foxing.report.pairing import Contestant, compare, measure_pages
from tests.report.items import done, failed
from tests.support.needs import program
from tests.support.scripted import EXAMPLES, Cue, records, write_page, write_pages


def second_of(first, second):
    runs = (first, second)
    return compare([Contestant("engine", ".", 0, measure_pages(run)) for run in runs]).engines[1]


def pages(errors):
    return [
        done(str(n), "b" * wrong + "a" * (100 - wrong), "a" * 100) for n, wrong in enumerate(errors)
    ]


def test_pairing_shows_a_small_steady_gain_on_pages_that_vary_widely():
    errors = [5, 60, 20, 90, 10, 45, 70, 30]
    result = second_of(pages(errors), pages(wrong - 1 - n % 2 for n, wrong in enumerate(errors)))
    low, high = result.cer.interval
    assert result.cer.difference == pytest.approx(-0.015)
    assert -0.02 <= low < result.cer.difference < high <= -0.01
    assert (result.pages_better, result.pages_worse) == (8, 0)


def test_a_gain_that_rests_on_one_page_is_not_certain():
    result = second_of(pages([50, 1, 2, 1, 2, 1]), pages([0, 2, 3, 2, 3, 2]))
    low, high = result.cer.interval
    assert low < result.cer.difference < 0 < high
    assert result.furthest_apart[0].name == "0"


def test_a_page_that_one_engine_failed_counts_for_neither():
    result = second_of(pages([10, 90]), [*pages([20]), failed("1")])
    assert (result.cer.difference, result.cer.interval) == (0.1, None)


def test_an_entity_survives_with_its_type_and_its_text():
    def run(text, entities):
        item = done("quay", text, "Leith Perth Leith Oban", entities=entities)
        for name in item.reference.text.split():
            item.reference.entities.add(type="LOC", text=name)
        return [item]

    first = run("Leith Perth", [("LOC", "Leith"), ("LOC", "Perth")])
    second = run("Leith Perth 0ban", [("LOC", "Leith"), ("PER", "Perth"), ("LOC", "0ban")])
    survival = second_of(first, second).entity_survival
    assert (survival.value, survival.difference) == (0.25, -0.25)


def test_two_real_engines_on_one_run(foxing_cli, scripted, tmp_path):
    program("tesseract")
    for copy in range(5):
        for suffix in (".jpg", ".txt"):
            shutil.copy(EXAMPLES / f"harbour{suffix}", tmp_path / f"{copy}{suffix}")
    out = tmp_path / "out"
    engines = ("--engine", "default", "--engine", "tesseract", "--engine-option", "psm=6")
    run = foxing_cli(
        "run", tmp_path, "--truth", tmp_path, "--out", out, *engines, "--extractor", "capitals"
    )
    assert run.returncode == 0, run.stderr
    comparison = json.loads((out / "summary.json").read_bytes())["comparison"]
    first, second = comparison["engines"]
    own = json.loads((out / second["folder"] / "summary.json").read_bytes())
    assert (comparison["pages"], own["items"], second["folder"]) == (5, 5, "engines/tesseract")
    assert second["cer"]["value"] == own["cer"]
    assert {"psm": "6"} in [maker["settings"] for maker in own["provenance"]]
    for measure in ("cer", "entity_survival", "cpu_seconds"):
        figure = second[measure]
        assert figure["difference"] == pytest.approx(figure["value"] - first[measure]["value"])
        assert len(figure["interval"]) == 2
    assert f"{100 * own['cer']:.2f} (" in run.stdout


def test_one_engine_is_compared_with_itself_under_other_options(scripted, tmp_path):
    write_pages(tmp_path / "in", 2)
    write_page(tmp_path / "in" / "odd.png", 9, Cue.RAISE)
    engines = ["scripted", "scripted:mended=true,slow_seconds=0"]
    comparison = compare_engines(tmp_path / "in", tmp_path / "out", engines, workers=1)
    assert [(each.engine, each.failed) for each in comparison.engines] == [
        ("scripted", 1),
        ("scripted-2", 0),
    ]
    assert (comparison.pages, comparison.engines[1].cer) == (2, None)
    assert records(tmp_path / "out/engines/scripted-2")["odd"]["status"] == "done"


@pytest.mark.parametrize(
    ("engines", "options", "message"),
    [
        (["default", "tesserac"], {}, "no engine named"),
        (["default", "kraken"], {}, "model"),
        (["default", "auto"], {}, "twice"),
        (["default", "tesseract:psm"], {}, "KEY=VALUE"),
        (["default", "tesseract"], {"engine_options": {"beam": "4"}}, "beam"),
        (["default", "tesseract"], {"watch": True}, "--watch"),
    ],
)
def test_a_slip_is_found_before_any_engine_runs(tmp_path, engines, options, message):
    with pytest.raises(WrongCall, match=message):
        compare_engines(EXAMPLES, tmp_path / "out", engines, **options)
    assert not (tmp_path / "out").exists()
