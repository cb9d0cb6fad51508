import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.api.quality import calibrate, estimate_cer, work_list
from foxing.api.run import run
from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import WrongCall
from foxing.quality.calibration import Calibration, Curve, Observation
from foxing.quality.estimator import Estimator
from foxing.v1.document_pb2 import Document
from tests.support.prose import CZECH, PROSE, misread

ESTIMATE = Estimator()


def cer_of(text, language=""):
    return ESTIMATE(Document(text=text), language).cer


def read_with(text, confidence):
    builder = DocumentBuilder()
    for line in text.splitlines():
        builder.add_line([WordText(word, None, confidence) for word in line.split()])
    return builder.build()


@pytest.mark.parametrize("language", PROSE)
def test_the_estimate_follows_the_errors_and_its_interval_holds_them(language):
    rates = (0, 0.02, 0.06, 0.15)
    found = [ESTIMATE(Document(text=misread(PROSE[language], rate))) for rate in rates]
    assert [each.quality.language for each in found] == [language] * 4
    assert found[0].cer < 0.01
    assert [each.cer for each in found] == sorted(each.cer for each in found)
    for rate, (cer, quality) in list(zip(rates, found, strict=True))[1:]:
        assert quality.low < min(rate, cer) <= max(rate, cer) < quality.high


def test_conventions_of_transcription_are_not_errors():
    text = PROSE["de"]
    for same in (
        unicodedata.normalize("NFD", text),
        text.replace("st", "ſt").replace("ü", "uͤ"),
        text.replace("Mitglieder", "Mit⸗\nglieder"),
    ):
        assert cer_of(same) == cer_of(text)


def test_a_short_text_has_a_wider_interval():
    short, long = (Curve(0, 1, 0.3).interval(0.03, characters) for characters in (100, 5000))
    assert short[0] < long[0] < 0.03 < long[1] < short[1]


def test_another_language_gets_no_estimate_from_text_and_says_why():
    cer, quality = ESTIMATE(Document(text=CZECH))
    assert cer is None
    assert "'cs' is outside" in quality.note


def test_confidences_alone_give_an_estimate_in_another_language():
    sure, unsure = (ESTIMATE(read_with(CZECH, c), "cs", "tesseract") for c in (0.96, 0.5))
    assert unsure.cer > 3 * sure.cer
    assert "confidences alone" in sure.quality.note


def test_only_a_known_engines_confidences_count():
    sure, unsure = (read_with(PROSE["en"], confidence) for confidence in (0.99, 0.4))
    assert ESTIMATE(unsure, "en", "default").cer > 2 * ESTIMATE(sure, "en", "default").cer
    assert ESTIMATE(unsure, "en").cer == ESTIMATE(sure, "en").cer


def test_a_page_in_another_language_than_was_asked_is_judged_in_its_own():
    assert cer_of(PROSE["de"], "fr") == cer_of(PROSE["de"], "de")


@given(st.text(max_size=200), st.sampled_from(["", "en", "de", "fr", "cs"]))
def test_any_text_gets_a_sound_estimate_or_none(text, language):
    cer, quality = ESTIMATE(Document(text=text), language)
    if cer is None:
        assert quality.note or not text.strip()
    else:
        assert 0 <= quality.low <= cer <= quality.high <= 1


def test_a_text_of_several_passages_is_judged_whole():
    poor = [misread(PROSE["en"], 0.08, seed) for seed in range(12)]
    quality = ESTIMATE(Document(text="\n".join([PROSE["en"]] * 12 + poor))).quality
    assert quality.low < 0.04 < quality.high


@pytest.fixture(scope="module")
def scored_run(tmp_path_factory):
    """Its OCR lost each page's last line, which no text shows."""
    folder = tmp_path_factory.mktemp("scored")
    for part in ("ocr", "truth"):
        (folder / part).mkdir()
    for number in range(8):
        ocr = misread(PROSE["en"], 0.004 * number, number).rsplit("\n", 2)[0]
        (folder / "ocr" / f"{number}.txt").write_text(ocr)
        (folder / "truth" / f"{number}.txt").write_text(PROSE["en"])
    (folder / "ocr" / "czech.txt").write_text(CZECH)
    run(folder / "ocr", folder / "out", truth=folder / "truth", steps="text", workers=1)
    return folder


def test_the_work_list_puts_the_worst_first_and_the_unjudged_last(scored_run):
    pages = work_list(scored_run / "out", above=0.012)
    assert pages[0].name in ("6", "7")
    assert pages[0].gain > pages[-2].gain
    assert "0" not in [page.name for page in pages]
    assert (pages[-1].name, pages[-1].estimated_cer) == ("czech", None)


def test_a_little_ground_truth_recalibrates(scored_run, tmp_path):
    (report,) = calibrate(scored_run / "out", tmp_path / "own.json")
    assert (report.source, report.pages) == ("existing", 8)
    assert report.error_after < report.error_before / 3
    page = scored_run / "ocr" / "3.txt"
    (before,), (after,) = estimate_cer(page), estimate_cer(page, calibration=tmp_path / "own.json")
    assert after.estimated_cer > before.estimated_cer + 0.04


def test_the_commands_print_json(scored_run, foxing_cli):
    listed = foxing_cli("quality", "worklist", scored_run / "out", "--top", 2, "--json")
    rows = [json.loads(line) for line in listed.stdout.splitlines()]
    assert len(rows) == 2
    alone = foxing_cli("quality", "estimate", scored_run / f"ocr/{rows[0]['name']}.txt", "--json")
    assert json.loads(alone.stdout)["estimated_cer"] == rows[0]["estimated_cer"]


def test_three_pages_that_agree_do_not_close_the_interval():
    curve = Curve(0.001, 1.4, 0.55).refitted([Observation(0.02, 2000, 0.03)] * 3)
    assert curve.spread > 0.4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "foxing-calibration", "version": 2}', "newer Foxing"),
        ('{"curves": {}}', "not from `foxing quality calibrate`"),
        ("[1, 2", "not from `foxing quality calibrate`"),
    ],
)
def test_a_wrong_calibration_is_refused(tmp_path, content, message):
    (tmp_path / "own.json").write_text(content)
    with pytest.raises(WrongCall, match=message):
        Estimator(tmp_path / "own.json")


def test_a_calibration_saved_again_by_an_editor_still_opens(tmp_path):
    calibration = Calibration.of({"existing": Curve(0.01, 2, 0.3)})
    (tmp_path / "own.json").write_text(calibration.to_json().decode(), "utf-16", newline="\r\n")
    assert Calibration.read(tmp_path / "own.json") == calibration
