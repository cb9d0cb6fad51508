import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from benchmarks.pages import benchmark_pages
from foxing.degrade.conditions import conditions_named
from foxing.degrade.effects import degrade
from foxing.degrade.render.pages import Printer, Style
from foxing.document.images import decode_page
from foxing.errors import BadItem, WrongCall
from foxing.recognize.default.engine import DefaultEngine
from foxing.recognize.default.reader import READER
from foxing.recognize.default.second import SecondReading
from foxing.recognize.engine import PageImage
from foxing.recognize.layout.finder import DETECTOR
from tests.support.printing import STORIES, Sheet, error_rate


def build(**options):
    return DefaultEngine(DefaultEngine.Options(**{"device": "cpu"} | options))


@pytest.fixture(scope="module")
def engine():
    return build()


def printed(story=STORIES[0], **style):
    sheet = Sheet(1200, 300)
    sheet.text(50, 50, story, **style)
    return sheet


def test_every_word_has_a_box_around_its_ink_and_a_confidence(engine):
    sheet = Sheet(900, 200)
    words = ["Seven", "lighthouse", "keepers", "signed"]
    inked, x = [], 40
    for word in words:
        inked.append(sheet.text(x, 70, word, size=40))
        x = inked[-1][2] + 16
    document = engine.read(PageImage(sheet.pixels))
    found = document.regions[0].lines[0].words
    assert [document.text[word.start : word.end] for word in found] == words
    for word, (left, top, right, bottom) in zip(found, inked, strict=True):
        assert (word.box.left, word.box.right) == pytest.approx((left, right), abs=6)
        assert top - 20 < word.box.top <= top + 1 and bottom - 1 <= word.box.bottom < bottom + 16
        assert 0.8 < word.confidence <= 1


def test_a_name_in_small_capitals_keeps_its_case_and_full_capitals_stay(engine):
    sheet = Sheet(1300, 200)
    x = sheet.text(40, 70, "a letter came from LONDON for old M", size=40)[2]
    x = sheet.text(x + 1, 80, "ARTHA", size=30)[2]
    sheet.text(x + 14, 70, "on the same day", size=40)
    text = engine.read(PageImage(sheet.pixels)).text
    assert text == "a letter came from LONDON for old Martha on the same day"


def test_a_page_reads_the_same_whatever_came_before(engine):
    blurred = printed(size=17).image.filter(ImageFilter.GaussianBlur(1.1))
    page = PageImage(np.asarray(blurred))
    first = build().read(page)
    engine.read(PageImage(printed(STORIES[1]).pixels))
    assert first.text and engine.read(page) == first


def test_a_second_reading_changes_only_doubtful_text(engine):
    careful = build(second_reading=True)
    clear = PageImage(printed().pixels)
    assert careful.read(clear).text == engine.read(clear).text
    blurred = PageImage(np.asarray(printed(size=17).image.filter(ImageFilter.GaussianBlur(1.1))))
    assert careful.read(blurred) != engine.read(blurred)
    assert error_rate(STORIES[0], careful.read(blurred).text) < 0.05


def test_faint_ink_in_uneven_light_with_show_through_is_read(engine):
    front, back = printed(ink=170).pixels, printed(STORIES[1], ink=222).pixels
    pixels = np.minimum(front, np.roll(back[:, ::-1], 17, axis=0)) * np.linspace(0.6, 1, 1200)
    assert error_rate(STORIES[0], engine.read(PageImage(pixels.astype(np.uint8))).text) < 0.02


@pytest.mark.parametrize("blur", [1.1, 1.2, 1.3])
def test_a_page_out_of_focus_loses_no_line(engine, blur):
    text = " ".join(STORIES)
    sharp = next(Printer(Style()).pages(text)).pixels
    page = PageImage(degrade(sharp, 144, conditions_named(f"blur:{blur}")[0]).pixels)
    assert error_rate(text, engine.read(page).text) < 0.06


@pytest.mark.parametrize(("ink", "blur"), [(200, 1), (170, 2), (215, 1.5)])
def test_an_empty_page_with_show_through_has_no_text_and_says_why(engine, ink, blur):
    back = Image.fromarray(printed(ink=ink).pixels[:, ::-1]).filter(ImageFilter.GaussianBlur(blur))
    document = engine.read(PageImage(np.asarray(back)))
    assert document.text == ""
    assert any("mirror writing" in warning for warning in document.warnings)


def test_a_negative_reads_as_the_page_does_and_says_so(engine):
    page = printed().pixels
    plain, negative = engine.read(PageImage(page)), engine.read(PageImage(255 - page))
    assert (negative.text, negative.warnings) == (plain.text, ["the page was read as a negative"])
    assert not plain.warnings


def test_a_worn_page_is_read_by_the_worn_reader_but_never_in_place_of_a_users_own(
    engine, tmp_path, monkeypatch
):
    monkeypatch.setattr(SecondReading, "rescue", lambda *_: {})
    text = " ".join(STORIES)
    sharp = next(Printer(Style()).pages(text)).pixels
    page = PageImage(degrade(sharp, 144, conditions_named("character:0.4+blur:1.1")[0]).pixels)
    own = build(model=str(shutil.copy(READER, tmp_path)))
    with_it, without = (error_rate(text, each.read(page).text) for each in (engine, own))
    assert with_it < without / 2


def test_restoration_saves_a_speckled_page(engine):
    pixels = printed(size=30, columns=70).pixels.copy()
    specks = np.random.default_rng(0).random(pixels.shape)
    pixels[specks < 0.08], pixels[specks > 0.92] = 0, 255
    restored, raw = (each.read(PageImage(pixels)).text for each in (engine, build(restore=False)))
    assert error_rate(STORIES[0], restored) < min(0.02, error_rate(STORIES[0], raw))


@pytest.mark.parametrize("paper", [0, 140, 255])
def test_bare_paper_has_no_text(engine, paper):
    grain = np.random.default_rng(0).normal(paper, 4, (1500, 1000))
    assert engine.read(PageImage(grain.clip(0, 255).astype(np.uint8))).text == ""


@settings(max_examples=25)
@given(st.sampled_from([1, 2, 3, 17, 300]), st.sampled_from([1, 2, 33, 700, 40_000]), st.booleans())
def test_an_image_of_any_shape_gives_a_document(engine, height, width, sideways):
    pixels = np.tile(printed().pixels[45:], (2, 34))[:height, :width]
    pixels = (
        np.ascontiguousarray(pixels.T if sideways else pixels)
        if width < 999 or height < 99
        else pixels[:, :999]
    )
    (page,) = engine.read(PageImage(pixels)).pages
    assert (page.height, page.width) == pixels.shape


@pytest.mark.parametrize(
    ("name", "limit"),
    [("laube_europa", 0.02), ("47w0_1781", 0.02), ("WL1375B310_04", 0.02), ("nzz_1840", 0.05)],
)
def test_historical_type_is_read_with_no_hint(engine, corpora, name, limit):
    page = next(page for page in benchmark_pages() if name in page.name)
    with page.image.open("rb") as file:
        edits, length = page.errors(engine.read(PageImage(decode_page(file).pixels)).text)
    assert edits / length < limit


def test_handwriting_is_not_passed_off_as_read(engine, corpora):
    with next(corpora.glob("pages/tapuscorpus/**/1_14b3a_default.jpg")).open("rb") as file:
        document = engine.read(PageImage(decode_page(file).pixels))
    assert any("handwritten" in warning for warning in document.warnings)


def test_it_says_which_languages_it_reads_and_refuses_the_rest(engine):
    assert all(map(DefaultEngine.reads, ["", "de", "de-AT", "ces", "zh"]))
    assert not any(map(DefaultEngine.reads, ["ru", "el", "ar", "vi"]))
    with pytest.raises(BadItem, match="cannot read the language 'ru'"):
        engine.read(PageImage(printed().pixels, language="ru"))


@pytest.mark.parametrize("content", [None, b"", b"not a network", DETECTOR.read_bytes()], ids=type)
def test_a_wrong_model_is_named(tmp_path, content):
    model = tmp_path / "mine.onnx"
    if content is not None:
        model.write_bytes(content)
    with pytest.raises(WrongCall, match=r"mine\.onnx"):
        build(model=str(model))


@pytest.mark.skipif(os.access("/dev/nvidiactl", os.F_OK), reason="this machine has a GPU")
def test_asking_for_an_absent_gpu_is_an_error():
    with pytest.raises(WrongCall, match="gpu"):
        build(device="cuda")


def test_reading_needs_no_pytorch_and_loads_no_telemetry(tmp_path):
    script = """
import sys, numpy
from foxing.recognize.default.engine import DefaultEngine, PageImage
DefaultEngine(DefaultEngine.Options()).read(PageImage(numpy.zeros((99, 99), "u1")))
print(*(name for name in sys.modules if name == "torch" or "telemetry" in name))
"""
    environment = {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (done.returncode, done.stdout.strip(), list(tmp_path.iterdir())) == (0, b"", [])
