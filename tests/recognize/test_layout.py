import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from foxing.recognize.default.engine import DefaultEngine
from foxing.recognize.engine import PageImage
from foxing.recognize.layout.lines import Scan, TextLine
from foxing.recognize.layout.order import arrange
from tests.support.printing import STORIES, Sheet, error_rate

HEADING = "News from the Islands and the Coast this Week"
SCAN = Scan(np.zeros((8, 8), np.uint8))


@pytest.fixture(scope="module")
def read():
    engine = DefaultEngine(DefaultEngine.Options(device="cpu"))
    return lambda pixels: engine.read(PageImage(np.asarray(pixels)))


def newspaper():
    sheet = Sheet(1500, 800)
    sheet.text(120, 60, HEADING, size=58)
    for index, story in enumerate(STORIES):
        sheet.text(70 + 470 * index, 180, story, columns=32)
    return sheet, " ".join([HEADING, *STORIES])


def test_columns_are_read_one_by_one_under_their_heading(read):
    sheet, expected = newspaper()
    document = read(sheet.pixels)
    assert error_rate(expected, document.text) < 0.01
    assert [region.role for region in document.regions] == ["heading", "", "", ""]


def test_a_rule_across_the_columns_ends_them(read):
    sheet = Sheet(1200, 800)
    stories = [*STORIES, STORIES[0]]
    for index, story in enumerate(stories):
        sheet.text(60 + 570 * (index % 2), 60 + 345 * (index // 2), story, columns=40)
    sheet.rule(50, 382, 1150, 382)
    assert error_rate(" ".join(stories), read(sheet.pixels).text) < 0.01


def test_marginal_notes_follow_the_text_beside_them(read):
    sheet, note = Sheet(1300, 700), "How the master came over the water in winter"
    sheet.text(290, 60, " ".join(STORIES[:2]), columns=66)
    sheet.text(70, 110, note, columns=16, size=21)
    document = read(sheet.pixels)
    assert error_rate(" ".join([*STORIES[:2], note]), document.text) < 0.01
    assert document.regions[-1].role == "marginalia"


def test_a_table_is_read_by_rows(read):
    rows = [("Barley", "140 sacks"), ("Butter", "36 tubs"), ("Horses", "12 head"), ("Wool", "none")]
    sheet = Sheet(900, 400)
    for index, (goods, amount) in enumerate(rows):
        sheet.text(80, 60 + 45 * index, goods)
        sheet.text(500, 60 + 45 * index, amount)
    assert error_rate(" ".join(map(" ".join, rows)), read(sheet.pixels).text) < 0.04


@pytest.mark.parametrize("degrees", [-8, -2, 4])
def test_a_skewed_page_reads_the_same(read, degrees):
    sheet, expected = newspaper()
    skewed = sheet.image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    assert error_rate(expected, read(skewed).text) < 0.015


@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_a_turned_page_is_read_with_boxes_on_the_image_as_given(read, turns):
    sheet = Sheet(1200, 500)
    sheet.text(60, 150, STORIES[0])
    marker = Sheet(1200, 500, paper=0)
    for each, ink in ((sheet, 30), (marker, 255)):
        each.text(60, 60, "Harbour", ink=ink)
    document = read(np.rot90(sheet.pixels, turns))
    assert error_rate(f"Harbour {STORIES[0]}", document.text) < 0.01
    box = document.regions[0].lines[0].words[0].box
    inked = Image.fromarray(np.rot90(marker.pixels, turns)).getbbox()
    assert (box.left, box.top, box.right, box.bottom) == pytest.approx(inked, abs=12)
    assert bool(document.warnings) == bool(turns)


@pytest.mark.parametrize(
    ("size", "width", "height"), [(22, 5000, 7000), (16, 700, 200), (220, 9000, 1800)]
)
def test_detection_follows_the_size_of_the_text(read, size, width, height):
    sheet = Sheet(width, height)
    sheet.text(40, 40, STORIES[1], size=size)
    assert error_rate(STORIES[1], read(sheet.pixels).text) < 0.02


def test_small_print_under_large_text_is_found(read):
    sheet = Sheet(2400, 2600)
    sheet.text(100, 100, " ".join(STORIES * 2), size=56)
    sheet.text(100, 2250, STORIES[1], size=26, leading=1.1)
    assert error_rate(STORIES[1], read(sheet.pixels).text[-len(STORIES[1]) :]) < 0.03


def line(left, right, y, size=10.0, slope=0.0):
    xs = np.array([left, right], float)
    return TextLine(SCAN, xs - slope * y, y + slope * xs, size)


def arranged(lines):
    return [each for region in arrange(lines, []) for each in region.lines]


def test_a_line_that_was_traced_through_a_gutter_is_cut_there():
    rows = range(100, 700, 25)
    lines = [line(x, x + 430, y) for x in (0, 450) for y in rows if y != 400] + [line(0, 880, 400)]
    places = [(each.xs.mean() // 450, round(each.ys[0])) for each in arranged(lines)]
    assert places == [(column, y) for column in (0, 1) for y in rows]


@given(st.integers(2, 6), st.integers(4, 20), st.floats(-0.1, 0.1), st.randoms())
def test_columns_come_out_in_order_however_they_are_found(columns, rows, slope, chance):
    grid = [(450 * column, 100 + 25 * row) for column in range(columns) for row in range(rows)]
    lines = [line(x, x + chance.uniform(380, 420), y, slope=slope) for x, y in grid]
    ordered = arranged(chance.sample(lines, len(lines)))
    assert [x.ys.mean() for x in ordered] == pytest.approx([x.ys.mean() for x in lines], abs=3)


places = st.integers(0, 900)


@given(st.lists(st.tuples(places, st.integers(5, 500), places, st.integers(4, 40)), max_size=40))
def test_no_line_is_lost_whatever_the_layout(shapes):
    found = arranged([line(x, x + width, y, size) for x, width, y, size in shapes])
    for x, width, y, _ in shapes:
        middle = x + width / 2
        assert any(
            each.xs[0] <= middle <= each.xs[-1]
            and abs(np.interp(middle, each.xs, each.ys) - y) < 40
            for each in found
        )
