import os
import unicodedata

import pytest
from PIL import Image, TiffImagePlugin

from foxing.errors import BadItem
from foxing.ingest import frames
from foxing.ingest.folders import References, arrivals_in


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("x")


def found(root, truth=None, skip=()):
    arrivals = arrivals_in(root, References(truth) if truth else None, skip)
    return {each.name: each.truth and each.truth.name for each in arrivals}


def test_litter_and_other_kinds_are_passed_over(tmp_path):
    touch(tmp_path, "a.JPG", "Thumbs.db", ".DS_Store", "._a.JPG", "notes.md", "~$b.txt")
    touch(tmp_path, "__MACOSX/a.jpg", ".git/b.png", "@eaDir/a.jpg/thumb.jpg", "box/b.v2.Tiff")
    assert list(found(tmp_path)) == ["a", "box/b.v2"]


def test_a_reference_beside_its_scan_is_not_an_item(tmp_path):
    touch(tmp_path, "a.jpg", "a.xml", "a.txt", "b.png", "b.gt.txt", "b.xml", "c.txt")
    touch(tmp_path, "d.xml", "d.gt.txt", "book.tif", "book_0002.txt")
    assert list(found(tmp_path)) == ["a", "b", "book", "c", "d"]
    assert found(tmp_path, tmp_path) == {
        "a": "a.xml",
        "b": "b.gt.txt",
        "book": None,
        "c": None,
        "d": "d.gt.txt",
    }


def test_references_match_whatever_their_accents_form_and_suffixes_case(tmp_path):
    touch(tmp_path, "in/box/Genève.jpg", unicodedata.normalize("NFD", "truth/box/Genève.TXT"))
    assert found(tmp_path / "in", tmp_path / "truth")["box/Genève"].endswith(".TXT")


def test_output_folders_and_link_cycles_are_not_walked(tmp_path):
    touch(tmp_path, "a.png", "out/text/a.txt", "older/.foxing/lock", "older/text/a.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(found(tmp_path, skip=[tmp_path / "out"])) == ["a"]


def test_a_name_in_an_older_encoding_is_kept_readable(tmp_path):
    touch(tmp_path, os.fsdecode(b"Z\xfcrich.png"))
    assert list(found(tmp_path)) == ["Z\\xfcrich"]


def test_thumbnails_in_a_tiff_are_not_pages(tmp_path):
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", new=True) as file:
        for subfile_type in (0, 1, 2):
            Image.new("L", (8, 8)).save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    assert frames.page_frames(tmp_path / "a.tif") == [0, 2]


def test_too_many_frames_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "MAX_FRAMES", 2)
    page = Image.new("1", (1, 1))
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page, page])
    with pytest.raises(BadItem, match="over 2 frames"):
        frames.page_frames(tmp_path / "a.tif")
