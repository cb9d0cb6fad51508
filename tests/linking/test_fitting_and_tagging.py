import json
import random

import pytest

import foxing
from foxing.api.kb import find_in_kb
from foxing.errors import BadItem, WrongCall
from foxing.extract.linking.building.corpora import read_linked
from foxing.extract.linking.held_out import Without, holds
from foxing.extract.linking.linker import Linker

HEAD = "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n"


def hipe(documents):
    """Each document is a list of one-word places, with their links."""
    return HEAD + "".join(
        f"# hipe2022:document_id = {number}\n# hipe2022:language = en\n# hipe2022:date = 1900\n"
        + "".join(f"near\tO\t_\t_\n{name}\tB-loc\t{link}\t_\n" for name, link in places)
        for number, places in enumerate(documents)
    )


@pytest.fixture(scope="module")
def names():
    chance = random.Random(0)
    return ["".join(chance.choices("bcdghkmpstaeiou", k=9)).title() for _ in range(300)]


def test_fitting_learns_what_the_defaults_get_wrong(built, names, answers, tmp_path, foxing_cli):
    """This collection means the village, and not the city of the same name."""
    kb = built(
        {
            "places.jsonl": [
                {"id": f"{size}-{name}", "label": name, "type": "LOC", "population": size}
                for name in names
                for size in (100, 900_000)
            ]
        }
    )
    unseen, *seen = names
    assert answers(kb, f"[LOC {unseen}]") == [f"900000-{unseen}"]
    corpus = tmp_path / "train.tsv"
    corpus.write_text(hipe([[(name, f"100-{name}") for name in seen[n::10]] for n in range(10)]))
    done = foxing_cli("train", "linker", corpus, "--kb", kb, "--out", tmp_path / "fitted", "--json")
    report = json.loads(done.stdout)
    assert (report["mentions"], report["accuracy_unfitted"], report["accuracy"]) == (299, 0, 1)
    assert answers(tmp_path / "fitted", f"[LOC {unseen}]") == [f"100-{unseen}"]
    assert Linker(kb).model.split()[1] != Linker(tmp_path / "fitted").model.split()[1]


def test_nil_is_as_likely_as_it_was_in_training(built, names, linked, tmp_path):
    kb = built({"a.jsonl": [{"id": name, "label": name, "type": "LOC"} for name in names]})
    places = [[(name, name if at % 10 < 3 else "NIL")] for at, name in enumerate(names)]
    (corpus := tmp_path / "train.tsv").write_text(hipe(places))
    foxing.train_linker(corpus, kb)
    answer = linked(kb, f"near [LOC {names[0]}]", language="en", date="1900")[0].links[0]
    assert (answer.id, answer.confidence) == ("NIL", pytest.approx(0.7, abs=0.05))


def test_a_document_is_not_its_own_evidence(built, tmp_path):
    first, second = [("Leith", "Q1"), ("Perth", "Q2")], [("Leith", "Q1")]
    base = Linker(built({"train.tsv": hipe([first, second])})).base
    corpus = read_linked(tmp_path / "train.tsv")
    assert holds(base, corpus)
    without = Without(base, corpus[0])
    (sense,) = without.senses("leith")
    assert (sense.uses, without.entry(sense.entry).uses) == (1, {"en": 1})
    assert without.senses("perth") == []
    (tmp_path / "other.tsv").write_text(hipe([[("Leith", "Q1"), ("Wick", "Q3")]]))
    assert not holds(base, read_linked(tmp_path / "other.tsv"))


def test_a_corpus_with_other_ids_is_refused(authorities, tmp_path):
    (corpus := tmp_path / "train.tsv").write_text(hipe([[("Leith", "Q1")]]))
    with pytest.raises(BadItem, match="same ids"):
        foxing.train_linker(corpus, authorities, tmp_path / "fitted")


def test_gold_mentions_are_linked_anew_and_scored(authorities, tmp_path, foxing_cli):
    gold, response = tmp_path / "gold.tsv", tmp_path / "response.tsv"
    gold.write_text(hipe([[("Lcith", "l12"), ("Wick", "NIL"), ("Oxford", "not-in-the-base")]]))
    response.write_text(foxing_cli("tag", gold, "--kb", authorities, "--gold-mentions").stdout)
    assert "not-in-the-base" not in response.read_text()
    scores = foxing.score_entities(gold, response)
    assert scores["nerc"]["strict"]["f1"] == 1
    assert [scores["nel"]["fuzzy@1"][count] for count in ("tp", "fp", "fn")] == [2, 1, 1]
    with pytest.raises(WrongCall, match="needs --kb"):
        foxing.tag(gold, gold_mentions=True)


def test_found_mentions_are_linked(authorities, tmp_path):
    words = "The steamer from Rotterdam reached London on Tuesday ."
    (tmp_path / "plain.conll").write_text(words.replace(" ", " O\n") + " O\n")
    rows = foxing.tag(tmp_path / "plain.conll", kb=authorities, lang="en").splitlines()
    assert rows[0] == "The O _"
    assert rows[3].startswith("Rotterdam B-LOC l20")


def test_the_commands_build_and_find(tmp_path, foxing_cli):
    (source := tmp_path / "list.csv").write_text("id,label,type\n7,Rotterdam,LOC\n")
    done = foxing_cli("kb", "build", source, "--out", tmp_path / "kb", "--json")
    assert json.loads(done.stdout)["entries"] == 1
    found = foxing_cli("kb", "find", tmp_path / "kb", "Rottcrdam", "--type", "loc")
    assert found.stdout.splitlines()[1].startswith("7 Rotterdam")


@pytest.mark.parametrize("wrong", [{"kind": "xyz"}, {"date": "yesterday"}])
def test_a_type_or_date_that_would_be_passed_over_is_refused(tmp_path, wrong):
    with pytest.raises(WrongCall, match="takes"):
        find_in_kb(tmp_path / "kb", "Leith", **wrong)
