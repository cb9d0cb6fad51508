import json

import pytest

from foxing.api.run import run
from foxing.errors import WrongCall
from foxing.ingest.choices import Choices
from foxing.quality.estimator import Estimator
from foxing.quality.rereading import is_better
from foxing.v1.document_pb2 import Document
from tests.support.printing import STORIES, Sheet, error_rate
from tests.support.prose import CZECH, PROSE, misread

STORY = STORIES[0]
POOR = misread(STORY, 0.15)


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reread")
    pages, out = folder / "pages", folder / "out"
    pages.mkdir()
    printed, blank = Sheet(1200, 260), Sheet(1200, 260)
    printed.text(40, 40, STORY)
    for name, sheet, ocr in [
        ("good", printed, STORY),
        ("poor", printed, POOR),
        ("faded", blank, POOR),
        ("empty", printed, "\n"),
        ("czech", printed, CZECH),
    ]:
        sheet.image.save(pages / f"{name}.png")
        (pages / f"{name}.txt").write_text(ocr)
    (pages / "no-scan.txt").write_text(POOR)
    run(pages, out, steps="text", reread_above=0.03, workers=1)
    rows = map(json.loads, (out / "items.jsonl").read_text().splitlines())
    return {r["name"]: r | {"text": (out / f"text/{r['name']}.txt").read_text()} for r in rows}


def test_only_pages_above_the_threshold_are_read_again(reread):
    assert {name: row["reread"] for name, row in reread.items()} == {
        "good": "not_needed",
        "poor": "replaced",
        "empty": "replaced",
        "faded": "kept_existing",
        "czech": None,
        "no-scan": None,
    }


def test_the_better_text_is_kept_with_its_own_estimate(reread):
    assert error_rate(STORY, reread["poor"]["text"]) < 0.02
    assert reread["poor"]["estimated_cer"] < 0.03 < reread["poor"]["other_estimated_cer"]
    assert reread["faded"]["text"].strip() == POOR
    assert reread["faded"]["estimated_cer"] > 0.03


def test_a_page_that_was_read_again_leaves_the_work_list(reread):
    assert reread["no-scan"]["gain"] > 0
    assert not reread["poor"]["gain"]
    assert not reread["faded"]["gain"]


def test_a_clean_text_that_lacks_half_the_page_is_not_better():
    whole, estimate = Document(text=misread(PROSE["en"], 0.05)), Estimator()
    assert is_better(Document(text=PROSE["en"]), whole, "en", estimate)
    assert not is_better(Document(text=PROSE["en"][:400]), whole, "en", estimate)


@pytest.mark.parametrize("choices", [{"reread_above": 5}, {"reread_above": 0.1, "reread": True}])
def test_a_threshold_that_cannot_work_is_refused(choices):
    with pytest.raises(WrongCall, match="--reread-above"):
        Choices(**choices)
