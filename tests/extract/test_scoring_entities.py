import csv
import json
from collections import defaultdict

import pytest

import foxing

HEAD = "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n"


@pytest.fixture
def scores(tmp_path):
    """Rows have spaces for tabs."""

    def scores(gold, response, **options):
        for name, rows in (("gold", gold), ("response", response)):
            lines = (row if row.startswith("# ") else row.replace(" ", "\t") for row in rows)
            (tmp_path / name).write_text(HEAD + "\n".join(lines))
        return foxing.score_entities(tmp_path / "gold", tmp_path / "response", **options)

    return scores


def counts(figures):
    return figures["tp"], figures["fp"], figures["fn"]


def test_the_official_counts_are_given_exactly(corpora):
    folder = corpora / "entities" / "hipe-eval"
    runs = defaultdict(list)
    for row in csv.DictReader(
        (folder / "scorer-rerun.tsv").read_text().splitlines(), delimiter="\t"
    ):
        runs[row["edition"], row["run"]].append(row)
    assert sum(map(len, runs.values())) == 88
    for (edition, run), rows in runs.items():
        *_, data_set, language, _ = run.split("_")
        golds = "hipe-eval/2020/gold" if edition == "2020" else f"hipe2022/{data_set}/{language}"
        (gold,) = (folder.parent / golds).glob(f"*-test-{language}.tsv")
        response = folder / edition / "responses" / f"{run}.tsv"
        ours = foxing.score_entities(gold, response, relaxed=next(folder.glob("historico*")))
        for row in rows:
            name = row["evaluation"].partition("micro-")[2].replace("-@", "@")
            figures = ours["nel" if "@" in name else "nerc"][name]
            assert counts(figures) == (int(row["TP"]), int(row["FP"]), int(row["FN"])), (run, name)


def test_a_link_that_belongs_to_another_mention_is_wrong(scores):
    found = scores(["Leith B-loc Q1 _", "Perth B-loc Q2 _"], ["Leith B-loc Q2 _", "Perth O _ _"])
    assert counts(found["nel"]["fuzzy@1"]) == (0, 1, 2)


def test_neighbours_with_the_same_link_are_two_mentions_except_by_the_rule_of_2020(scores):
    rows = ["Leith B-loc NIL _", "Perth B-loc NIL _"]
    assert counts(scores(rows, rows)["nel"]["fuzzy@1"]) == (2, 0, 0)
    assert counts(scores(rows, rows, edition=2020)["nel"]["fuzzy@1"]) == (1, 0, 0)


def test_a_second_choice_counts_from_depth_three(scores):
    found = scores(["Leith B-loc Q1 _"], ["Leith B-loc Q9|Q1 _"])["nel"]
    assert [counts(found[f"strict@{depth}"]) for depth in (1, 3)] == [(0, 1, 1), (1, 0, 0)]


def test_figures_by_type_document_and_noise(scores):
    gold = ["# document_id = a", "Anne B-pers _ LED0.00", "Reid I-pers _ LED0.00"]
    gold += ["# document_id = b", "Lcith B-loc _ LED0.20", "Perth B-loc _ LED0.00"]
    found = scores(gold, ["Anne O _ _", "Reid B-pers _ _", "Lcith O _ _", "Perth B-loc _ _"])
    strict, fuzzy = found["nerc"]["strict"], found["nerc"]["fuzzy"]
    assert (counts(strict), counts(fuzzy)) == ((1, 1, 2), (2, 0, 1))
    assert {kind: counts(each) for kind, each in strict["by_type"].items()} == {
        "LOC": (1, 0, 1),
        "PER": (0, 1, 1),
    }
    assert fuzzy["macro"]["recall"] == 0.75
    assert counts(found["by_noise"]["0.0-0.0"]["fuzzy"]) == (2, 0, 0)
    assert counts(found["by_noise"]["0.1-0.3"]["fuzzy"]) == (0, 0, 1)


@pytest.mark.parametrize("response", [["Perth O _ _", "Leith O _ _"], ["Leith O _ _"]])
def test_a_response_with_other_tokens_is_refused_with_the_line(scores, response):
    with pytest.raises(foxing.BadItem, match=r"line \d of the gold"):
        scores(["Leith O _ _", "Perth O _ _"], response)


def test_the_command_scores_conll_in_any_two_schemes(foxing_cli, tmp_path):
    (tmp_path / "gold").write_text("Anne B-PER\nReid I-PER\nof O\nLeith B-LOC\n")
    (tmp_path / "response").write_text("Anne I-PER\nReid I-PER\nof O\nLeith I-ORG\n")
    files = tmp_path / "gold", tmp_path / "response"
    printed = json.loads(foxing_cli("score", *files, "--json").stdout)
    assert (counts(printed["nerc"]["strict"]), printed["nel"]["fuzzy@1"]["f1"]) == ((1, 1, 1), 0)
    assert "0.500" in foxing_cli("score", *files).stdout
