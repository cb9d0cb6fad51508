import csv
import json
from collections import Counter

import pytest
import spacy

from foxing.api.diagnose import diagnose
from foxing.errors import WrongCall
from foxing.score.diagnosis.lexicon import tokens_of
from foxing.score.diagnosis.ngrams import count_ngrams, spread_by_class
from foxing.score.diagnosis.token_errors import ngram_errors

# Table 6.12 of the thesis: n-grams seen once, seen 11 times or more, and in all, for n = 2, 3, 4.
NGRAM_TABLE = {
    "other": [(152, 309, 722), (669, 433, 2112), (1322, 260, 2968)],
    "war": [(149, 211, 575), (587, 161, 1438), (995, 68, 1778)],
    "GT": [(132, 600, 1059), (1092, 1285, 4031), (2392, 1296, 6588)],
}
LANGUAGES = ("german", "english", "czech", "hungarian", "danish", "polish", "slovak")


def figures(counts):
    found = spread_by_class(counts)["all"]
    return found.single, found.popular, found.types


@pytest.fixture
def study(tmp_path):
    files = {
        "training/english.txt": "The ships sailed past the harbour wall. " * 100,
        "training/french.txt": "Le navire longe le mur du harbour <b>. " * 100 + "côte",
        "truth/1.txt": "la côte, le côté du navire",
        "output/1.txt": "la cote, le cote du navire",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_tokens_are_cut_from_the_left_into_whole_pieces_of_letters():
    assert count_ngrams({"Harbour": 2, "AB3D": 1}, 2) == {"Ha": 2, "rb": 2, "ou": 2, "AB": 1}
    by_class = spread_by_class({"Ha": 2, "rb": 11, "ou": 1001, "AB": 1})
    assert [by_class[name].types for name in ("capitals", "initial", "lower")] == [1, 1, 2]
    assert list(by_class["all"].bands.values()) == [1, 1, 0, 1, 0, 0, 0, 1]


@pytest.mark.parametrize("name", NGRAM_TABLE)
def test_the_thesis_table_of_ngrams_reproduces(corpora, name):
    folder = corpora / "thesis/thesis-tables"
    tokens = json.loads((folder / f"token-counts/{name.lower()}.json").read_bytes())
    for size, published in enumerate(NGRAM_TABLE[name], 2):
        text = (folder / f"ngram-counts/pec/{size}grams_{name}.csv").read_text("utf-8-sig")
        _, *rows = csv.reader(text.splitlines(), skipinitialspace=True)
        counts = {g: int(n) for row in rows for g, n in zip(row[::2], row[1::2], strict=False) if g}
        assert figures(counts) == published
        assert figures(count_ngrams(tokens, size)) == pytest.approx(published, abs=10)


def test_the_thesis_alphabet_reproduces(corpora):
    diagnosis = diagnose(corpora / "thesis/ehri-text")
    rows = {row.letter: [row.counts[name] for name in LANGUAGES] for row in diagnosis.alphabet}
    totals = [diagnosis.sets[name].letters for name in LANGUAGES]
    assert totals == [113176, 86205, 81980, 60425, 40665, 21475, 14364]
    assert rows["e"] == [18264, 11443, 6533, 6226, 6735, 1475, 1162]
    assert rows["V"] == [195, 22, 210, 42, 61, 0, 22]
    assert rows["ø"] == [0, 0, 0, 0, 536, 0, 0]
    assert (
        next(row for row in diagnosis.alphabet if row.letter == "ő").nearly_only_in == "hungarian"
    )


def test_the_thesis_token_errors_reproduce_with_their_chance_level(corpora):
    text = " ".join(path.read_text("utf-8") for path in corpora.glob("thesis/ehri-text/*.txt"))
    rows = (corpora / "thesis/thesis-tables/token-errors-ehri.tsv").read_text("utf-8").splitlines()
    wrong = Counter(tuple(row.split("\t")) for row in rows[1:])
    tokens, letters = Counter(tokens_of(text)), Counter(filter(str.isalpha, text))
    found = [ngram_errors(wrong, size, count_ngrams(tokens, size), letters) for size in (2, 3, 4)]
    assert [each.make_sense for each in found] == pytest.approx([0.56, 0.35, 0.16], abs=0.02)
    by_chance = [each.make_sense_by_chance for each in found]
    assert by_chance == pytest.approx([0.56, 0.31, 0.12], abs=0.02)


def test_the_command_ends_with_what_to_transcribe_next(study, foxing_cli):
    errors = ("--truth", "truth", "--output", "output")
    done = foxing_cli("diagnose", "training", *errors, "--out", "out", cwd=study)
    assert done.returncode == 0
    assert "Transcribe next: bigrams" in done.stdout
    saved = json.loads((study / "out/diagnosis.json").read_text())
    first = saved["next_characters"][0]
    assert (first["text"], first["in_training"], first["errors"]) == ("ô", 1, 2)
    assert saved["next_bigrams"][0]["errors"] == 2
    assert "ha" in saved["overlaps"]["2-grams"]["commonest_in_all"]
    assert saved["overlaps"]["words"]["commonest_in_all"] == ["harbour"]


def test_a_runs_errors_are_taken_without_its_folding(study, foxing_cli):
    (study / "truth/1.txt").write_text("ſo", encoding="utf-8")
    (study / "output/1.txt").write_text("so")
    flags = ("--truth", "truth", "--profile", "historical", "--out", "run", "--workers", "1")
    assert foxing_cli("run", "output", *flags, cwd=study).returncode == 0
    assert diagnose(study / "training", run=study / "run").next_characters[0].text == "ſ"


def test_the_page_keeps_names_as_text(study):
    (study / "training/<script>.txt").write_text("quay")
    diagnose(study / "training", out=study / "out")
    page = (study / "out/diagnosis.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_spacy_adds_lemmas_and_parts_of_speech(study):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("attribute_ruler").add(
        [[{"LOWER": "ships"}]], {"LEMMA": "ship", "POS": "NOUN"}
    )
    pipeline.to_disk(study / "pipeline")
    english = diagnose(study / "training", spacy={"english": str(study / "pipeline")}).sets[
        "english"
    ]
    assert english.commonest_lemmas["ship"] == english.parts_of_speech["NOUN"] == 100
    assert "the" not in english.commonest_words
    with pytest.raises(WrongCall, match="spacy download"):
        diagnose(study / "training", spacy="no_such_pipeline")
