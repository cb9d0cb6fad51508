import numpy as np
import pytest
from PIL import Image
from rapidfuzz.distance import Levenshtein

from foxing.api.text import text
from foxing.document.blobs import open_blob
from foxing.errors import BadItem
from foxing.ingest.choices import Choices
from foxing.ingest.discovery import items_of, needs_reading
from foxing.ingest.folders import arrivals_in
from foxing.ingest.pdf_images import render_page
from foxing.ingest.stage import IngestStage
from tests.support.samples import corners, lines_of
from tests.support.scripted import EXAMPLES

SCAN = "q 300 0 0 200 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID ~~~~ EI Q "


def lines(*texts, top=150):
    return f"BT /F 12 Tf 14 TL 50 {top} Td " + " ".join(f"({each}) '" for each in texts) + " ET"


def write_pdf(path, *contents, rotation=0):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
    ]
    for content in contents:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Rotate {rotation}"
            f"/Resources{font}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n")
    return path


def discover(path, **choices):
    return items_of(next(arrivals_in(path)), choices=Choices(**choices))


def test_a_text_layer_is_read_line_by_line(tmp_path):
    path = write_pdf(tmp_path / "a.PDF", lines("the old har-", "bour wall"), lines("fell"))
    assert text(path) == "the old har-\nbour wall\nfell"


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_words_box_holds_its_ink(tmp_path, rotation):
    [item] = discover(write_pdf(tmp_path / "a.pdf", lines("Quay"), rotation=rotation))
    IngestStage()(item)
    with open_blob(item.source.blob) as file:
        ink = render_page(file, 0, 10).pixels < 128
    left, top, right, bottom = corners(lines_of(item.document)[0].words[0].box)
    assert ink[top:bottom, left:right].sum() == ink.sum() > 0
    assert (right - left) * (bottom - top) < 10_000


def test_only_pages_without_text_of_their_own_are_recognized(tmp_path):
    ocr, stamp = (
        lines("the ferry runs late", "on Sundays"),
        lines("Digitised by a library" * 2, top=19),
    )
    path = write_pdf(tmp_path / "a.pdf", SCAN + ocr, SCAN, SCAN + stamp)
    assert [(item.name, needs_reading(item)) for item in discover(path)] == [
        ("a_0001", False),
        ("a_0002", True),
        ("a_0003", True),
    ]
    again = discover(path, reread=True)[0]
    IngestStage()(again)
    assert again.scan.HasField("image")
    assert again.reference.text == "the ferry runs late\non Sundays"


def test_a_scan_comes_out_pixel_for_pixel_and_within_the_limit(tmp_path):
    pixels = np.random.default_rng(0).random((900, 600)) < 0.5
    Image.fromarray(pixels).save(tmp_path / "a.pdf", resolution=400)
    with (tmp_path / "a.pdf").open("rb") as file:
        page = render_page(file, 0, 1)
        assert page.dpi == 400
        assert np.array_equal(page.pixels > 127, pixels)
        with pytest.raises(BadItem, match="600 x 900"):
            render_page(file, 0, 0.5)


def test_a_damaged_pdf_fails_with_its_name(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\ncut off")
    [item] = discover(tmp_path / "a.pdf")
    assert item.failure.message.startswith("a.pdf: the PDF is damaged")


def test_text_recognizes_a_pdf_of_scans(tmp_path, foxing_cli):
    with Image.open(EXAMPLES / "letter.jpg") as scan:
        scan.save(tmp_path / "a.pdf", resolution=200)
    printed = foxing_cli("text", tmp_path / "a.pdf").stdout
    reference = (EXAMPLES / "letter.txt").read_text(encoding="utf-8")
    assert Levenshtein.normalized_distance(printed, reference) < 0.1
