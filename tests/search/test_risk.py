import json
from math import log

import pytest

from foxing.api.risk import risk, risk_of_log
from foxing.api.search import write_synonyms
from foxing.errors import BadItem, WrongCall
from foxing.report.outputs import write_totals
from foxing.search.query_log import Query, read_log
from foxing.search.risk import indicator
from tests.report.items import done
from tests.search.folders import export, export_texts, page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return export(
        tmp_path_factory.mktemp("run"),
        page("a", "the steamer from Rotterdam", entities=[("LOC", "Rotterdam")]),
        page("b", "the steamer from Rottcrdam", entities=[("LOC", "Rottcrdam")]),
        page("c", "the harbonr of Leith", entities=[("LOC", "Leith")]),
    )


def test_the_indicator_is_the_papers():
    errors = {"e": 9, "rn": 4, "x": 100}
    assert indicator("fern", 20, errors) == pytest.approx((log(10) + log(5)) / (log(20) * 16))
    assert (
        indicator("fern", 0, errors) == indicator("fern", 1, errors) == indicator("fern", 2, errors)
    )


def test_a_term_that_is_often_misread_is_at_greater_risk(folder):
    misread, sound, absent, both = risk(
        folder, ["Rotterdam", "steamer", "zebra", "rotterdam steamer"]
    )
    assert 1 > both.probability > misread.probability > sound.probability > 0
    assert (misread.items, misread.exposed, misread.variants[0].variant) == (1, True, "rottcrdam")
    assert misread.hidden_items == pytest.approx(1, abs=0.1)
    assert (sound.occurrences, sound.exposed, absent.occurrences, absent.exposed) == (
        2,
        False,
        0,
        False,
    )


def test_references_in_the_run_inform_the_risk(tmp_path):
    scored = done("scored", "vuay " * 200, reference="quay " * 200)
    before = risk(export(tmp_path, scored), "quilt")[0]
    write_totals([scored], tmp_path)
    after = risk(tmp_path, "quilt")[0]
    assert after.probability > 2 * before.probability and after.indicator > before.indicator


def test_a_log_gives_the_share_exposed_with_entities_apart(folder, tmp_path, foxing_cli):
    queries = (
        "rotterdam,5\nROTTERDAM,1\nsteamer from Rotterdam,1\nLeith,3\nharbour,2\nsteamer,8\n?,4"
    )
    (path := tmp_path / "log.csv").write_text(f"query,count\n{queries}")
    found = json.loads(foxing_cli("risk", folder, "--log", path, "--json").stdout)
    figures = ("queries", "exposed_queries", "searches", "exposed_searches")
    assert {
        group: [found[group][name] for name in figures] for group in ("entities", "others")
    } == {
        "entities": [3, 2, 10, 7],
        "others": [2, 1, 10, 2],
    }
    assert (found["all"]["share_of_queries"], found["all"]["share_of_searches"]) == (0.6, 0.45)
    assert (found["skipped"], found["queries"][0]["term"]) == (4, "rotterdam")
    assert "With an entity" in foxing_cli("risk", folder, "--log", path).stdout
    assert "rottcrdam" in foxing_cli("risk", folder, "Rotterdam").stdout
    assert risk_of_log(export_texts(tmp_path, "no entities"), path).entities is None


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("log.txt", "Genève, lac\nterm\n\ngenève lac\n", "utf-8"),
        ("log.txt", "Genève, lac\r\nterm\r\ngenève lac", "utf-16"),
        ("log.txt", "query\tcount\nGenève, lac\t2\nterm\t1", "utf-8"),
        ("log.csv", "query;count\nGenève, lac;2.0\nterm;1.0\nTotal;3", "utf-8"),
        ("log.csv", 'Query,Count\r\n"Genève, lac",2\r\nterm,\r\n', "utf-8-sig"),
        (
            "log.CSV",
            "Searches in May\nday;Search term;Searches\n1;Genève, lac;2\n2;term;1",
            "utf-8",
        ),
    ],
)
def test_logs_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_log(tmp_path / name) == ([Query("Genève, lac", 2), Query("term", 1)], 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("query,count\nquay,many", "line 2"), ("quay,3\npier,4", "header"), ("\n", "no query")],
)
def test_a_bad_log_names_its_fault(tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(BadItem, match=cause):
        read_log(tmp_path / "log.csv")


def test_a_log_is_neither_taken_for_a_term_nor_overwritten(folder, tmp_path, foxing_cli):
    (queries := tmp_path / "log.csv").write_text("query\nquay")
    assert "--log" in foxing_cli("risk", folder, queries).stderr
    with pytest.raises(WrongCall, match="holds no synonyms"):
        write_synonyms(folder, queries)
    assert queries.read_text() == "query\nquay"
