import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foxing
from foxing.api.tagger_training import variation
from foxing.document.tags import chunks_of
from foxing.extract.trained.restoring import Known, Restorer
from foxing.extract.training.passages import Passage, cut

NAMES = ["Anne Reid", "James Orrock", "Margaret Dunbar", "Thomas", "Ellen Muir", "Hugh Baird"]
TOWNS = ["Leith", "Perth", "Whitby", "North Berwick", "Bergen", "Oban"]


def corpus(path, sentences, seed):
    chance, rows = random.Random(seed), []
    for _ in range(sentences):
        parts = [("Then", ""), (chance.choice(NAMES), "PER"), ("sailed for", "")]
        for words, kind in [
            *parts,
            (chance.choice(TOWNS), "LOC"),
            ("with coal ." * chance.randint(0, 1), ""),
        ]:
            for at, word in enumerate(words.split()):
                rows.append(f"{word} {'BI'[at > 0]}-{kind}" if kind else f"{word} O")
        rows.append("")
    path.write_text("\n".join(rows))
    return path


@pytest.mark.parametrize(
    "recipe",
    [
        {"system": "crf", "noise": "generic"},
        {"system": "blstm-crf", "epochs": 20},
        {"system": "blstm-cnn", "epochs": 20},
        {"system": "blstm-cnn-crf", "epochs": 20, "noise": "generic", "plain_epochs": 2},
        {
            "encoder": "dslim/bert-base-NER",
            "layers": 1,
            "frozen": True,
            "shrink": True,
            "noise": "generic",
            "epochs": 12,
            "vocabulary": 2000,
        },
        {"encoder": "dslim/bert-base-NER", "layers": 0, "epochs": 8, "vocabulary": 2000},
    ],
    ids=lambda recipe: recipe.get("system") or f"encoder-{recipe['layers']}",
)
def test_each_system_learns_and_its_folder_tags_a_long_text(tmp_path, recipe):
    model, gold = tmp_path / "model", corpus(tmp_path / "gold", 100, seed=1)
    assert foxing.train_entities([corpus(tmp_path / "train", 350, seed=0)], model, **recipe) > 0.9
    (tmp_path / "response").write_text(foxing.tag(gold, model=model))
    assert foxing.score_entities(gold, tmp_path / "response")["nerc"]["strict"]["f1"] > 0.9
    assert "Strict F1" in (model / "README.md").read_text()


def test_a_seed_gives_the_same_model_again(tmp_path):
    def trained(name, seed):
        options = {"system": "blstm-cnn", "epochs": 1, "noise": "generic", "seed": seed}
        foxing.train_entities([corpus(tmp_path / "train", 50, 0)], tmp_path / name, **options)
        return (tmp_path / name / "network.onnx").read_bytes()

    assert trained("a", 1) == trained("b", 1) != trained("c", 2)


def test_the_command_will_not_write_into_a_folder_of_other_things(foxing_cli, tmp_path):
    train = corpus(tmp_path / "train", 50, 0)
    refused = foxing_cli("train", "entities", train, "--system=crf", "--out", tmp_path)
    assert (refused.returncode, "another --out" in refused.stderr) == (2, True)
    done = foxing_cli(
        "train", "entities", train, "--system=crf", "--dev", train, "--out", tmp_path / "m"
    )
    assert "Strict F1 on the development set: 1.000" in done.stdout


TAGGED = st.lists(
    st.sampled_from([[("the", "O")], [("Leith", "B-LOC")], [("Anne", "B-PER"), ("Reid", "I-PER")]]),
    min_size=1,
).map(lambda parts: Passage(*map(list, zip(*(row for part in parts for row in part), strict=True))))
NOISE = variation("generic").misread


@given(TAGGED, st.integers(0, 99))
def test_noise_keeps_the_mentions_in_order_and_makes_up_none(passage, seed):
    noisy = NOISE.at_rate(passage, 0.1, random.Random(seed))
    assert len(noisy.words) == len(noisy.tags)
    remaining = (chunk.type for chunk in chunks_of(passage.tags))
    assert all(chunk.type in remaining for chunk in chunks_of(noisy.tags))


@given(TAGGED, st.integers(0, 99))
def test_noise_leaves_stray_marks_outside_the_ends_of_a_name(passage, seed):
    noisy = NOISE.at_rate(passage, 0.2, random.Random(seed))
    for start, end, _ in chunks_of(noisy.tags):
        name = noisy.words[start:end]
        if any(word[0].isalnum() for word in name):
            assert (name[0][0] + name[-1][0]).isalnum()


@pytest.mark.parametrize(
    ("read", "known"),
    [
        ("Bergcn", "Bergen"),
        ("Margarct", "Margaret"),
        ("Bergen", None),
        ("Burgos", None),
        ("1887", None),
    ],
)
def test_a_wreck_of_a_known_word_is_restored_and_a_new_word_is_not(tmp_path, read, known):
    rates = dict.fromkeys(["Bergen", "Margaret", "the"], 5)
    Known.of(rates, variation("generic").chances).write(tmp_path / "known")
    assert Restorer(Known.read(tmp_path / "known"))(read) == (known or read)


@given(TAGGED, st.integers(2, 6))
def test_cutting_loses_no_word_and_splits_no_mention(passage, length):
    parts = list(cut(passage, length))
    assert [tag for part in parts for tag in part.tags] == passage.tags
    assert all(len(part.words) <= length for part in parts)
