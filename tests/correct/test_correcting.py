import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foxing.api.correct import correct_text
from foxing.api.run import run
from foxing.api.stages import correct_stage
from foxing.api.train_corrector import train_corrector
from foxing.document.corrections import original_text
from foxing.document.edits import distance
from foxing.errors import WrongCall
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request
from tests.support.prose import CZECH, PROSE, misread

STAGE = correct_stage().build()


def corrected(text, language="", stage=STAGE):
    item = Item(document=Document(text=text), request=Request(language=language))
    stage(item)
    assert original_text(item.document) == text
    return item.document


def among_errors(line, language):
    """The line as corrected on a poor page, where the corrector is boldest."""
    page = misread(PROSE[language], 0.04)
    return corrected(f"{page}\n{line}", language).text.split("\n", page.count("\n") + 1)[-1]


@pytest.mark.parametrize("language", PROSE)
def test_most_errors_go_and_right_text_stays(language):
    right = PROSE[language]
    ocr = misread(right, 0.03)
    assert distance(right, corrected(ocr).text) < distance(right, ocr) / 2
    assert not corrected(right).corrections


@pytest.mark.parametrize(
    ("language", "read", "printed"),
    [
        ("en", "It was sent to thegovernment.", "It was sent to the government."),
        ("en", "It was sent to the govern ment.", "It was sent to the government."),
        ("en", "It was sent to the govern\nment.", "It was sent to the govern-\nment."),
        ("en", "It was sent to the govcrn-\nmeut.", "It was sent to the govern-\nment."),
        ("en", "They carne back to tlie house.", "They came back to the house."),
        ("en", "THE PRESIDEXT OF THE SOCIETY", "THE PRESIDENT OF THE SOCIETY"),
        ("fr", "Il parla de l'adminislration.", "Il parla de l'administration."),
        ("de", "Er kam , als die Rcgierung fiel.", "Er kam, als die Regierung fiel."),
    ],
)
def test_words_are_repaired_split_and_merged(language, read, printed):
    assert among_errors(read, language) == printed


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en", "I haue shewn vnto the publick what he hath saide in these daies."),
        ("fr", "Le roy avoit esté chez ses enfans, et il y auoit trouué du monde."),
        ("de", "Der Theil war bey der Thür, und die Cultur muß frey seyn."),
        ("en", "It was bought by Mr. Honse, from old Peter Morming and Miss Wintor."),
        ("de", "Das Haus gehörte Herrn Stadl und Frau Winler."),
    ],
)
def test_old_spelling_and_rare_names_stay(language, line):
    assert among_errors(line, language) == line


def test_a_page_lends_its_own_names():
    page = "He went to Quarrendine. " * 4 + misread(PROSE["en"], 0.04) + " He went to Quarrcndine."
    assert corrected(page).text.count("Quarrendine") == 5


def test_a_repair_is_written_in_the_pages_own_letters():
    def aged(text):
        return text.replace("st", "ſt").replace("sch", "ſch").replace("se", "ſe").replace("ü", "uͤ")

    page = aged(misread(PROSE["de"], 0.02)) + "\nDie Gefellſchaft ging zuruͤek."
    assert corrected(page).text.endswith("\nDie Geſellſchaft ging zuruͤck.")


def test_another_language_is_left_alone_with_a_warning():
    document = corrected(CZECH)
    assert document.text == CZECH
    assert "no model of the language 'cs'" in document.warnings[0]


def test_the_result_does_not_depend_on_what_came_before():
    page = misread(PROSE["en"], 0.06, 1)
    first = corrected(page, stage=correct_stage().build())
    corrected(misread(PROSE["en"], 0.06, 2) + page[:300])
    assert corrected(page) == first


WORDS = ["tlie", "ofthe", "hcuse", "govern", "ment", "uͤ", "18O5", "l'"]
PIECES = [*WORDS, *"^|.,-ſﬁİßi   \n", "-\n"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_keeps_its_lines_and_its_original(text):
    bold = "Tbe liouse wliich tlie cliildren built\n"
    assert corrected(bold + text, "en").text.count("\n") == text.count("\n") + 1


def test_the_command_prints_the_text_or_each_change(foxing_cli, tmp_path):
    ocr = misread(PROSE["fr"], 0.03)
    (tmp_path / "page.txt").write_text(ocr, "utf-16", newline="\r\n")
    expected = corrected(ocr, "fr").text
    assert foxing_cli("correct", tmp_path / "page.txt", "--lang", "fr").stdout == expected + "\n"
    (page,) = json.loads(foxing_cli("correct", tmp_path / "page.txt", "--json").stdout)["pages"]
    assert (page["text"], page["original"]) == (expected, ocr)
    change = page["corrections"][0]
    assert expected[change["start"] : change["end"]] == change["corrected"] != change["original"]


def test_a_run_corrects_only_when_asked_and_keeps_the_original(tmp_path):
    ocr = misread(PROSE["en"], 0.03)
    (tmp_path / "page.txt").write_text(ocr)
    text = tmp_path / "out" / "text" / "page.txt"
    run(tmp_path / "page.txt", tmp_path / "out", steps="text", workers=1)
    assert text.read_text().strip() == ocr
    run(tmp_path / "page.txt", tmp_path / "out", steps="text", workers=1, correct=True)
    assert text.read_text().strip() == corrected(ocr).text != ocr
    assert (tmp_path / "out" / "original" / "page.txt").read_text().strip() == ocr


def test_training_teaches_a_collections_words_and_misreadings(tmp_path):
    right = PROSE["en"] + "\nThe skerrywright mended the voe-boat."
    for folder in ("ocr", "truth"):
        (tmp_path / folder).mkdir()
    for number in range(5):
        ocr = misread(right, 0.01, number).replace("w", "xq", 6)
        (tmp_path / "ocr" / f"{number}.txt").write_text(ocr)
        (tmp_path / "truth" / f"{number}.txt").write_text(right)
    (tmp_path / "ocr" / "untranscribed.txt").write_text(misread(right, 0.02))
    model = tmp_path / "own.npz"
    report = train_corrector(tmp_path / "ocr", model, truth=tmp_path / "truth")
    assert (report.language, report.pages, report.held_back_pages) == ("en", 6, 1)
    assert report.errors_trained < report.errors_shipped < report.errors_as_read
    page = tmp_path / "new.txt"
    page.write_text(misread(PROSE["en"], 0.03) + " He paid the skcrrywright.")
    assert correct_text(page, corrector_model=model).endswith("skerrywright.")
    assert not correct_text(page).endswith("skerrywright.")


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "own.npz").write_text("not a model")
    with pytest.raises(WrongCall, match="not a model from `foxing train corrector`"):
        correct_stage(model=tmp_path / "own.npz").build()


def test_training_says_which_languages_it_knows(tmp_path):
    (tmp_path / "page.txt").write_text(CZECH)
    with pytest.raises(WrongCall, match="only of de, en, fr"):
        train_corrector(tmp_path / "page.txt", tmp_path / "own.npz")
