import csv
import shutil

import numpy as np
import pytest

from foxing.api.run import run
from foxing.api.sample import measure_sample, sample_lines
from foxing.document.edits import distance
from foxing.errors import BadItem, WrongCall
from foxing.quality import sampling
from tests.support.prose import PROSE, misread

RIGHT = PROSE["en"].splitlines()


def test_the_margin_holds_even_where_the_expectation_is_biased():
    generator = np.random.default_rng(0)
    lengths = np.full(20_000, 60.0)
    expected = generator.gamma(0.6, 2.5, len(lengths))
    edits = generator.poisson(1.4 * expected + 0.3)
    chances = sampling.chances_for(0.005, expected, lengths)
    results = []
    for seed in range(300):
        drawn = sampling.draw(chances, seed)
        sample = chances[drawn], (edits - expected)[drawn], np.zeros(len(drawn))
        results.append(sampling.measured(*sample, expected.sum(), lengths.sum()))
    cers, margins = np.transpose(results)
    true = edits.sum() / lengths.sum()
    assert chances.sum() < 300
    assert cers.mean() == pytest.approx(true, abs=0.0004)
    assert 0.9 <= np.mean(np.abs(cers - true) <= margins) <= 0.99
    assert np.mean(np.abs(cers - true) <= 0.005) >= 0.93


def test_half_the_margin_takes_four_times_the_lines():
    expected, lengths = np.full(100_000, 2.0), np.full(100_000, 60.0)
    wide, narrow = (sampling.chances_for(m, expected, lengths).sum() for m in (0.004, 0.002))
    assert narrow / wide == pytest.approx(4, rel=0.05)


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sampled")
    (folder / "ocr").mkdir()
    edits = 0
    for number in range(20):
        ocr = misread(PROSE["en"], 0.004 * number, number)
        (folder / "ocr" / f"{number}.txt").write_text(ocr)
        edits += distance(PROSE["en"], ocr)
    run(folder / "ocr", folder / "out", steps="text", workers=1)
    drawn = sample_lines(folder / "out", folder / "sample", margin=0.01)
    assert drawn.lines < drawn.lines_in_all / 3
    return folder, edits / (20 * len(PROSE["en"]))


def transcribe(sampled, folder, encoding="utf-8", delimiter=",", skip=0):
    shutil.copytree(sampled[0] / "sample", folder)
    with (folder / "lines.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows[skip:]:
        row["transcription"] = RIGHT[int(row["line"]) - 1]
    with (folder / "lines.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: row["ocr"]))
    return folder


def test_transcribed_lines_give_the_collections_cer_however_they_were_saved(sampled, tmp_path):
    result = measure_sample(transcribe(sampled, tmp_path / "plain"))
    assert abs(result.cer - sampled[1]) <= result.margin <= 0.01
    assert measure_sample(transcribe(sampled, tmp_path / "excel", "utf-16", ";")) == result


def test_lines_left_out_are_refused(sampled, tmp_path):
    with pytest.raises(BadItem, match=r"2 of \d+ lines lack a transcription"):
        measure_sample(transcribe(sampled, tmp_path / "partly", skip=2))


def test_transcriptions_are_never_overwritten(sampled):
    with pytest.raises(WrongCall, match="may hold transcriptions"):
        sample_lines(sampled[0] / "out", sampled[0] / "sample")
