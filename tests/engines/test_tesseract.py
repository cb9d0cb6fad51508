import os
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from foxing.api import engines
from foxing.errors import BadItem, WrongCall
from foxing.recognize.engine import PageImage
from foxing.recognize.tesseract import TesseractEngine
from foxing.recognize.tesseract_data import data_for_language
from tests.support.needs import program
from tests.support.scripted import EXAMPLES, records, text_of


@pytest.fixture(autouse=True)
def tesseract_data(monkeypatch):
    program("tesseract")
    # The engine sets a limit on threads, which must not outlive the test.
    monkeypatch.setattr(os, "environ", os.environ.copy())


def build(**options):
    return TesseractEngine(TesseractEngine.Options(**options))


def test_it_keeps_the_contract():
    assert [finding for finding in engines.check("tesseract") if finding.fault] == []


def test_each_page_is_read_in_its_own_language(example, cer):
    engine = build()
    french = cer("gazette", engine.read(example("gazette", "fr")).text)
    assert french < 0.05
    assert french < cer("gazette", engine.read(example("gazette", "en")).text)


@pytest.mark.parametrize(
    ("language", "names"),
    [("", "eng"), ("FR", "fra"), ("ger", "deu"), ("rus", "rus"), ("en-gb+fr", "eng+fra")],
)
def test_language_codes_find_their_data(language, names):
    assert data_for_language(language).names == names


def test_a_model_is_a_name_or_a_file(example, tmp_path):
    own = tmp_path / "own.traineddata"
    own.symlink_to(data_for_language("fr").folder / "fra.traineddata")
    assert build(model=str(own)).read(example("gazette")) == build(model="fra").read(
        example("gazette")
    )


def test_a_damaged_or_absent_model_is_a_wrong_call(tmp_path):
    (tmp_path / "torn.traineddata").write_text("not a model")
    for name in ("torn", "absent"):
        with pytest.raises(WrongCall, match=name):
            build(model=str(tmp_path / f"{name}.traineddata"))


def test_auto_reads_a_script_that_the_default_engine_lacks(foxing_cli, tmp_path):
    text = "Пароход пришёл из Ревеля во вторник"
    page = Image.new("L", (1000, 200), 255)
    ImageDraw.Draw(page).text(
        (60, 70), text, 0, ImageFont.truetype("LiberationSerif-Regular.ttf", 48)
    )
    page.save(tmp_path / "ru.png")
    run = foxing_cli("run", tmp_path / "ru.png", "--lang", "ru", "--out", tmp_path / "out")
    assert run.returncode == 0, run.stderr
    assert text_of(tmp_path / "out", "ru") == text
    assert "tesseract" in [
        made["component"] for made in records(tmp_path / "out")["ru"]["provenance"]
    ]


def test_a_language_without_data_is_refused_with_the_install_command(foxing_cli, tmp_path):
    env = {"TESSDATA_PREFIX": str(tmp_path)}
    run = foxing_cli("run", EXAMPLES, "--lang", "he", "--out", tmp_path / "out", env=env)
    assert run.returncode == 2
    assert "apt-get install tesseract-ocr-heb" in run.stderr


def test_in_a_feed_such_a_page_fails_alone(example, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(BadItem, match="tesseract-ocr-chi-sim"):
        build().read(example("letter", "zh"))


def test_a_missing_library_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "tesserocr", None)
    with pytest.raises(WrongCall, match=r"pip install .*\[tesseract\]"):
        build()


def test_a_page_too_long_for_it_is_refused_and_not_left_empty():
    with pytest.raises(BadItem, match="32767"):
        build().read(PageImage(np.zeros((10, 40_000), np.uint8)))
