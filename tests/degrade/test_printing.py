import fontpkg
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageFont

from foxing.degrade.render.pages import Printer, Style
from foxing.document.spacing import BLANK, respaced
from foxing.errors import BadItem, WrongCall
from tests.support.needs import missing
from tests.support.printing import STORIES

NOTO_SANS = str(fontpkg.path("Noto Sans"))
SMALL = Printer(Style(width=50))
PIECES = [*"aWé,.()-\n\t\u00a0\u00ad\u200b", " ", " ", "\n\n", "Leith", "e\u0301", "m" * 30]


def words_of(page):
    return [word for region in page.truth.regions for line in region.lines for word in line.words]


@pytest.mark.parametrize(
    "text",
    [
        STORIES[0],
        "Η γρίπη εξαπλώθηκε στην Αθήνα.",
        "Вспышка гриппа в Москве.",
        "香港昨日确诊禽流感，" * 9,
    ],
    ids=["Latin", "Greek", "Cyrillic", "Chinese"],
)
def test_each_box_is_tight_around_its_word_and_together_they_hold_all_ink(text):
    if "香" in text:
        try:
            ImageFont.truetype("wqy-microhei.ttc")
        except OSError:
            missing("fonts-wqy-microhei is not installed")
    [page] = Printer(Style()).pages(text)
    assert "".join(page.truth.text.split()) == "".join(text.split())
    outside = page.pixels.copy()
    for box in (word.box for word in words_of(page)):
        ink = page.pixels[box.top : box.bottom, box.left : box.right] < 255
        assert all(edge.any() for edge in (ink[0], ink[-1], ink[:, 0], ink[:, -1]))
        outside[box.top : box.bottom, box.left : box.right] = 255
    assert outside.min() == 255


@given(st.lists(st.sampled_from(PIECES), max_size=120).map("".join))
def test_the_pages_hold_the_text_and_a_perfect_reading_gives_it_back(text):
    pages = list(SMALL.pages(text))
    assert "".join(BLANK.sub("", page.truth.text) for page in pages) == BLANK.sub("", text)
    read = "".join(respaced(text[page.start : page.end], page.truth.text) for page in pages)
    assert read == (text if pages else "")


def test_paragraphs_are_regions_and_tokenised_marks_are_closed_up():
    [page] = Printer(Style()).pages("Leith ( Scotland ) , at .5 knots .\nBy sea\n\nNext")
    assert page.truth.text == "Leith (Scotland), at .5 knots.\nBy sea\nNext"
    assert [len(region.lines) for region in page.truth.regions] == [2, 1]


def test_size_width_and_resolution_are_settings():
    def measures(**style):
        page = next(Printer(Style(**style)).pages(STORIES[0]))
        box = words_of(page)[0].box
        return np.array([page.pixels.shape[1], box.bottom - box.top])

    usual = measures()
    assert measures(dpi=288) / usual == pytest.approx([2, 2], rel=0.06)
    assert measures(size=24) / usual == pytest.approx([1, 2], rel=0.06)
    assert measures(width=90) / usual == pytest.approx([0.5, 1], rel=0.01)


def test_a_character_that_the_font_lacks_is_named_or_on_request_left_out():
    with pytest.raises(BadItem, match=r"'港' \(U\+6E2F CJK UNIFIED IDEOGRAPH-6E2F\).*Noto Sans"):
        list(Printer(Style(fonts=(NOTO_SANS,))).pages("Hong 港 Kong"))
    printer = Printer(Style(fonts=(NOTO_SANS,), skip_unprintable=True))
    assert next(printer.pages("Hong 港 Kong")).truth.text == "Hong Kong"
    assert printer.skipped == {"港"}


def test_a_script_that_needs_shaping_is_refused_and_not_printed_wrongly():
    with pytest.raises(BadItem, match=r"DEVANAGARI.*cannot be printed"):
        list(Printer(Style()).pages("दिल्ली"))


@pytest.mark.parametrize(
    "style", [{"size": 1}, {"dpi": 1e6}, {"width": 5}, {"width": 1e9}, {"fonts": (__file__,)}]
)
def test_a_style_that_cannot_be_printed_is_a_wrong_call(style):
    with pytest.raises(WrongCall):
        Printer(Style(**style))
