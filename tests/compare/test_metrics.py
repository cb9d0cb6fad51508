import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.align.aligner import align
from foxing.align.stage import AlignStage
from foxing.document.breakdown import errors_by_class, most_errors
from foxing.document.confusions import ConfusionModel
from foxing.document.intervals import intervals
from foxing.document.scores import edit_count, rates, total
from foxing.errors import BadItem
from foxing.score.scorer import score
from foxing.score.stage import ScoreStage
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item
from tests.support.samples import misread, prose, scored


@pytest.mark.parametrize(
    ("reference", "output", "profile", "expected"),
    [
        ("", "", "", {"cer": 0, "wer": 0, "flexible_accuracy": 1}),
        ("", "xyz", "", {"cer": None, "wer": None, "normalized_cer": 1}),
        ("pier", "", "", {"cer": 1, "wer": 1, "bag_of_words_error": 1}),
        ("\ufeffQuay\u200e", "Quay", "", {"cer": 0}),
        ("Genève", "Gene\u0300ve", "strict", {"cer": 0, "wer": 0}),
        ("Genève", "Gene\u0300ve", "historical", {"cer": 0}),
        ("q\u0307a", "qa", "strict", {"cer": 0.5}),
        ("ſo", "so", "strict", {"cer": 0.5}),
        ("ſo", "so", "historical", {"cer": 0}),
        ("old\nmill", "old mill", "", {"wer": 0}),
        ("old\u00a0mill", "old mill", "", {"wer": 0}),
        ("ox", "oxcart", "", {"cer": 2, "normalized_cer": 4 / 6}),
        ("a a b", "a c", "", {"bag_of_words_error": 3 / 5}),
        ("old mill, red", "old mill", "kami", {"hunt_wer": 0.5, "word_accuracy": 1 / 3}),
        ("mill", "milk!", "kami", {"mer": 2 / 5, "cip": 9 / 20, "cil": 11 / 20}),
        (
            "north pier shut\nferry runs late",
            "ferry runs late\nnorth pier shut",
            "",
            {"cer": 24 / 31, "bag_of_words_error": 0, "flexible_accuracy": 1, "order_cer": 24 / 31},
        ),
        ("berth 1\nberth 2", "berth 2\nberth 1", "", {"flexible_accuracy": 1}),
    ],
)
def test_rates(reference, output, profile, expected):
    found = rates(scored(reference, output, profile))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_totals_come_from_summed_counts():
    assert rates(total([scored("a" * 10, "a" * 9), scored("b" * 990, "b" * 990)]))["cer"] == 0.001
    assert rates(total([scored("", "xyz"), scored("quay", "quay")]))["cer"] == 3 / 4


def test_hamming_distance_needs_equal_lengths():
    assert scored("abcd", "bcda").hamming_distance == 4
    assert not total([scored("ab", "ab"), scored("ab", "a")]).HasField("hamming_distance")


def test_each_of_kamis_transforms_ignores_its_own_kind_of_error():
    scores = scored("Été, 1914", "ete 1918", "kami")
    edits = {name: edit_count(each.characters) for name, each in scores.transformed.items()}
    singly = ("no_digits", "uppercase", "lowercase", "no_punctuation", "no_diacritics")
    assert [edits[name] for name in (*singly, "all")] == [3, 4, 4, 3, 3, 0]


@pytest.mark.parametrize("noise", [0.02, 0.15])
def test_order_errors_stand_apart_from_recognition_errors(noise):
    lines = textwrap.wrap(prose(5000), 60)
    read = [misread(line, noise, seed) for seed, line in enumerate(lines)]
    reference = "\n".join(lines)
    in_order = rates(scored(reference, "\n".join(read)))
    assert in_order["order_cer"] == 0
    merged_columns = [f"{a} {b}" for a, b in zip(read[:40], read[40:80], strict=True)] + read[80:]
    for output in (random.Random(0).sample(read, len(read)), merged_columns):
        found = rates(scored(reference, "\n".join(output)))
        assert found["cer"] > 0.5
        assert found["recognition_cer"] == pytest.approx(in_order["cer"], abs=0.015)


@given(*[st.lists(st.sampled_from(["pier ", "shut", "\n", "a", "q\u0307"])).map("".join)] * 2)
def test_order_never_explains_more_than_it_could(reference, output):
    scores = scored(reference, output)
    counts = scores.characters
    assert scores.order_edits <= edit_count(counts) - abs(counts.insertions - counts.deletions)


def test_errors_are_told_by_character_class_and_word():
    scores = scored("Été 1914 on the quay", "Ete 1914 on the quay")
    assert ("accented letter", 2, 2) in errors_by_class(scores.by_character)
    assert ("digit", 4, 0) in errors_by_class(scores.by_character)
    assert most_errors(scores.by_word) == [("Été", 1, 1)]


def test_the_confusion_model_counts_short_patterns_and_survives_its_file():
    alignment = align("modern barn torn; the quay", "modem bam torn; the. XXXXX")
    model = ConfusionModel()
    model.add(alignment, score(alignment))
    model = ConfusionModel.from_json(model.to_json())
    assert model.counts["rn", "m"] == 2
    assert model.probability("rn", "m") == 2 / 3
    assert all(len(a) <= 3 and len(b) <= 3 for a, b in model.counts)
    with pytest.raises(BadItem, match="version 2"):
        ConfusionModel.from_json(model.to_json().replace(b'"version": 1', b'"version": 2'))


def test_an_interval_has_the_width_that_theory_gives():
    chance = random.Random(0)
    pages = [(sum(chance.random() < 0.1 for _ in range(100)), 100) for _ in range(400)]
    low, high = intervals(pages)
    assert low < 0.1 < high
    assert high - low == pytest.approx(2 * 1.96 * (0.1 * 0.9 / 40_000) ** 0.5, rel=0.2)
    assert intervals(pages[:4]) is None


def test_the_stages_score_a_blank_reference_and_pass_over_a_missing_one():
    blank, alone = Item(document=Document(text="xyz"), reference=Document()), Item()
    for item in (blank, alone):
        AlignStage()(item)
        ScoreStage()(item)
    assert blank.scores.characters.insertions == 3
    assert alone == Item()
