import json
import random

import pytest
import torch

import foxing
from foxing.errors import BadItem, WrongCall
from foxing.extract.events.cnn import REACH
from foxing.extract.events.finder import fingerprint
from foxing.extract.events.training.network import WindowCnn

VERBS = {"sailed": "Move:Sail", "set out": "Move:Sail", "sank": "Loss", "burnt": "Loss"}


def corpus(path, sentences, seed):
    chance, rows = random.Random(seed), []
    for _ in range(sentences):
        verb = chance.choice(list(VERBS))
        rows += ["The O", f"{chance.choice(['brig', 'ferry', 'sloop'])} O"]
        rows += [f"{word} {'BI'[at > 0]}-{VERBS[verb]}" for at, word in enumerate(verb.split())]
        rows += [
            f"{word} O" for word in chance.choice(["today .", "near the set of rocks ."]).split()
        ]
        rows.append("")
    path.write_text("\n".join(rows))
    return path


@pytest.mark.parametrize(
    "recipe",
    [
        {"system": "cnn", "epochs": 6},
        {"encoder": "dslim/bert-base-NER", "layers": 0, "epochs": 15, "vocabulary": 2000},
    ],
    ids=["cnn", "encoder"],
)
def test_each_system_learns_triggers_and_keeps_the_spelling_of_types(tmp_path, recipe):
    model, gold = tmp_path / "model", corpus(tmp_path / "gold", 40, seed=1)
    assert foxing.train_events([corpus(tmp_path / "train", 300, seed=0)], model, **recipe) > 0.9
    scores = foxing.score_events(gold, detectors=[str(model)])["events"]
    assert scores["classification"]["f1"] > 0.9
    described = json.loads((model / "foxing-events.json").read_text())
    assert sorted(described["types"]) == list(scores["by_type"]) == ["Loss", "Move:Sail"]
    assert "An event model" in (model / "README.md").read_text()

    (model / "foxing-events.json").write_text('{"format": 2}')
    with pytest.raises(WrongCall, match="newer Foxing"):
        fingerprint([str(model)])


def test_labels_of_whole_documents_train_a_tagger_of_arguments(tmp_path):
    chance, records = random.Random(0), []
    for number in range(120):
        disease, place = chance.choice(["typhus", "mumps", "rain"]), chance.choice(["Peru", "Mali"])
        labels = [["N"] * 3 if disease == "rain" else [disease, place, "N"]]
        text = f"There is {disease} in {place} this week."
        records.append(json.dumps({"id": number, "annotations": labels, "paragraphs": [text]}))
    gold, vectors = tmp_path / "news.jsonl", tmp_path / "vectors.txt"
    gold.write_text("\n".join(records))
    vectors.write_text("2 3\ntyphus 1 0 0.5\nrain -1 0.2 0\n")
    foxing.train_events([gold], tmp_path / "model", system="cnn", vectors=vectors, epochs=5)
    scores = foxing.score_events(gold, detectors=[str(tmp_path / "model")])["events"]
    assert scores["classification"]["f1"] > 0.9


def test_the_cnn_scores_each_word_as_if_it_convolved_that_word_s_own_window():
    torch.manual_seed(0)
    network, vectors = WindowCnn(8, 5).eval(), torch.randn(1, 4 + 2 * REACH, 8)
    for word, scores in enumerate(network(vectors)[0]):
        window = vectors[:, word : word + 2 * REACH + 1].transpose(1, 2)
        features = torch.cat([window, network.positions], 1)
        pooled = torch.cat([each(features).relu().amax(2) for each in network.filters], 1)
        assert torch.allclose(scores, network.scores(pooled)[0], atol=1e-5)


def test_wrong_calls_name_their_cause(tmp_path):
    train, out = [corpus(tmp_path / "train", 20, seed=0)], tmp_path / "model"
    with pytest.raises(WrongCall, match="Systems: encoder, cnn"):
        foxing.train_events(train, out, system="crf")
    with pytest.raises(WrongCall, match="other than an event model"):
        foxing.train_events(train, tmp_path, system="cnn")
    with pytest.raises(BadItem, match="same count of numbers"):
        (tmp_path / "vectors").write_text("a 1 2\nb 1 2 3\n")
        foxing.train_events(train, out, system="cnn", vectors=tmp_path / "vectors")
