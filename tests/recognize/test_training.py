import json
import random

import numpy as np
import pytest

from foxing.api.training_lines import read_training_lines
from foxing.errors import WrongCall
from foxing.recognize.default.decoding import best_path
from foxing.recognize.default.reader import Reader
from foxing.recognize.training.samples import as_strip, prepare
from tests.support.printing import STORIES, Sheet

WORDS = " ".join(STORIES).split()


def write_line(path, text, transcription=None):
    sheet = Sheet(900, 60)
    right = sheet.text(12, 10, text)[2]
    path.parent.mkdir(exist_ok=True)
    sheet.image.crop((0, 0, right + 12, 56)).save(path.with_suffix(".png"))
    path.with_suffix(".gt.txt").write_text(transcription or text, "utf-8")


def write_page(path, lines, units=1):
    """A scan beside its ALTO, whose units may be finer than the scan's pixels."""
    sheet, elements = Sheet(900, 300), ""
    for index, text in enumerate(lines):
        left, top, right, bottom = np.multiply(sheet.text(40, 40 + 40 * index, text), units)
        box = f'HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}"'
        elements += f'<TextLine {box}><String CONTENT="{text}" {box}/></TextLine>'
    sheet.image.save(path.with_suffix(".png"))
    path.with_suffix(".xml").write_text(
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>pixel'
        "</MeasurementUnit></Description><Layout>"
        f'<Page WIDTH="{900 * units}" HEIGHT="{300 * units}">'
        f"<PrintSpace><TextBlock>{elements}</TextBlock></PrintSpace></Page></Layout></alto>"
    )


def test_a_model_learns_a_new_character_and_reads_with_it(tmp_path, foxing_cli):
    chance = random.Random(0)
    for index in range(60):
        text = " @ ".join(chance.sample(WORDS, 3))
        write_line(tmp_path / f"book{index % 3}" / f"{index}", text, text.replace("@", "⁊"))
    model = tmp_path / "mine.onnx"
    done = foxing_cli("train", "recognizer", tmp_path, "--out", model, "--steps", 30, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["training_lines"], report["held_back_lines"]) == (40, 20)
    assert (report["held_back_unit"], report["new_characters"]) == ("folders", ["⁊"])
    assert report["cer_after"] < report["cer_before"] / 2

    sheet = Sheet(700, 200)
    sheet.text(40, 60, "bread @ butter @ cheese")
    sheet.image.save(tmp_path / "page.png")
    out = tmp_path / "out"
    foxing_cli("run", tmp_path / "page.png", "--out", out, "--model", model, "--steps", "text")
    assert (out / "text/page.txt").read_text("utf-8").strip() == "bread ⁊ butter ⁊ cheese"


@pytest.mark.parametrize("units", [1, 3])
def test_lines_are_cut_from_pages_and_held_back_by_page(tmp_path, units):
    for page in range(3):
        write_page(
            tmp_path / f"p{page}", [" ".join(WORDS[i + page : i + 8]) for i in (0, 20)], units
        )
    lines = read_training_lines([tmp_path])
    assert (lines.unit, len(lines.training), len(lines.held_back)) == ("pages", 4, 2)
    assert len({line.source for line in lines.held_back}) == 1
    reader = Reader()
    (frames,) = reader.chances([as_strip(prepare(*lines.held_back[0]))])
    assert best_path(frames, reader.alphabet).text.strip() == lines.held_back[0].text


def test_line_images_in_one_folder_are_held_back_by_the_page_in_their_names(tmp_path):
    for name in ("a_0001_01", "a_0001_02", "a_0002_01", "a_0002_02"):
        write_line(tmp_path / name, "low tide")
    lines = read_training_lines([tmp_path])
    assert (lines.unit, len(lines.held_back)) == ("pages", 2)


def test_a_bad_file_is_named_and_the_rest_are_used(tmp_path):
    for name in ("one", "two", "torn"):
        write_line(tmp_path / name, "low tide")
    (tmp_path / "torn.png").write_bytes(b"\x89PNG")
    warnings = []
    lines = read_training_lines([tmp_path], warn=warnings.append)
    assert len(lines.training) + len(lines.held_back) == 2
    assert len(warnings) == 1 and "torn.png" in warnings[0]


def test_too_little_to_hold_any_back_is_refused(tmp_path):
    write_page(tmp_path / "only", ["low tide", "high water"])
    with pytest.raises(WrongCall, match="two pages or more"):
        read_training_lines([tmp_path])
