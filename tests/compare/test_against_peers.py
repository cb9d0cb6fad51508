import csv
import json
import os
import subprocess
import unicodedata
from pathlib import Path

import jiwer
import pytest

from foxing.api.compare import compare
from foxing.document.scores import edit_count, error_rate, reference_length
from tests.support.needs import missing
from tests.support.samples import icdar_pairs, scored


@pytest.fixture(scope="module")
def pairs(corpora):
    """Some of each collection of real OCR."""
    folder = corpora / "ocr-pairs"

    def text(path):
        return path.read_text(encoding="utf-8")

    found = [pair for pair in icdar_pairs(corpora) if len(pair[0]) < 5000][:20]
    found += [
        (text(p), text(folder / "pec-pairs/pred" / p.name)) for p in folder.glob("pec-*/gt/1[0-2]*")
    ]
    for book in folder.glob("cis-books/1*"):
        pages = (text(book / name).split("\f")[:10] for name in ("gt.txt", "tess.txt"))
        found += zip(*pages, strict=True)
    for path in folder.glob("hipe-ocrepair/test/*.jsonl"):
        records = map(json.loads, text(path).split("\n")[:2])
        sides = ("ground_truth", "ocr_hypothesis")
        found += [tuple(r[side]["transcription_unit"][:5000] for side in sides) for r in records]
    with (folder / "bln600/test.csv").open(encoding="utf-8") as file:
        found += [(row["Ground Truth"], row["OCR Text"]) for row in csv.DictReader(file)][:100]
    assert len(found) > 150
    return found


def test_distances_equal_jiwers(pairs):
    for pair in pairs:
        # jiwer strips its texts, and splits words at the space alone.
        reference, output = (" ".join(text.split()) for text in pair)
        scores = scored(reference, output, "kami")
        assert error_rate(scores.characters) == pytest.approx(jiwer.cer(reference, output))
        assert error_rate(scores.words) == pytest.approx(jiwer.wer(reference, output))


def test_distances_equal_dinglehoppers(pairs):
    python = os.environ.get("FOXING_DINGLEHOPPER") or missing("FOXING_DINGLEHOPPER is not set")
    script = Path(__file__).parents[1] / "support/dinglehopper_counts.py"
    pairs = [[unicodedata.normalize("NFC", text) for text in pair] for pair in pairs]
    # Importing dinglehopper changes Pillow's limits, so it gets a process of its own.
    done = subprocess.run(
        [python, "-P", script], input=json.dumps(pairs), capture_output=True, text=True, check=True
    )
    ours = [
        [edit_count(each.characters), edit_count(each.words), reference_length(each.words)]
        for each in (scored(*pair) for pair in pairs)
    ]
    assert ours == json.loads(done.stdout)


def test_the_thesis_table_of_kami_scores_reproduces(corpora):
    folder = corpora / "ocr-pairs/pec-pairs"
    with (folder / "published.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["cer"]]
    differing = []
    for row in rows:
        files = (folder / side / f"{row['letter']}.txt" for side in ("gt", "pred"))
        scores = compare(*files, profile="kami-crlf").scores
        for suffix, counts in (("", scores), ("_all", scores.transformed["all"])):
            cells = {
                "lev_char": edit_count(counts.characters),
                "lev_word": edit_count(counts.words),
                "cer": 100 * error_rate(counts.characters),
                "wer": 100 * error_rate(counts.words),
            }
            differing += [
                (row["letter"], name + suffix)
                for name, value in cells.items()
                if abs(value - float(row[name + suffix])) > 0.01
            ]
    assert len(rows) == 14
    # Published as 1.87; ours is 1.86, from the same 40 edits.
    assert differing == [("1364", "cer_all")]
