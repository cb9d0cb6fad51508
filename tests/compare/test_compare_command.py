import json
import subprocess
import sys

import pytest

from foxing.api.compare import compare
from foxing.errors import BadItem, WrongCall
from tests.support.samples import alto, alto_block, page, page_region, prose


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return [folder / name for name in files]


def test_two_files_give_a_table_differences_and_the_files_asked_for(tmp_path, foxing_cli):
    files = write(tmp_path, {"a.xml": alto(alto_block("modern quay")), "a.txt": "modem quay\x1b"})
    flags = [part for name in ("html", "icdar", "confusions") for part in (f"--{name}", name)]
    done = foxing_cli("compare", *files, *flags, cwd=tmp_path)

    assert done.returncode == 0
    assert "27.27%" in done.stdout
    assert "mode[-rn-]{+m+} quay{+\\x1b+}" in done.stdout
    assert "<html" in (tmp_path / "html").read_text(encoding="utf-8")
    assert "[OCR_aligned] modem@" in (tmp_path / "icdar").read_text()
    assert json.loads((tmp_path / "confusions").read_text())["confusions"][1]["reference"] == "rn"


def test_json_is_strict_even_for_an_empty_reference(tmp_path, foxing_cli):
    done = foxing_cli("compare", *write(tmp_path, {"a.txt": "", "b.txt": "xyz"}), "--json")
    found = json.loads(done.stdout, parse_constant=pytest.fail)
    names = ("cer", "wer", "character_edits", "reference_characters")
    assert [found[name] for name in names] == [None, None, 3, 0]


def test_anchored_figures_are_labelled(tmp_path, foxing_cli):
    files = write(tmp_path, {"a.txt": prose(3000), "b.txt": prose(3000)[:2000]})
    printed = foxing_cli("compare", *files, "--method", "anchored").stdout
    assert "Anchored CER" in printed
    assert "1,000 characters of the reference" in printed


def test_in_folders_each_trouble_is_named_and_the_rest_is_scored(tmp_path, foxing_cli):
    references = {"v/a.gt.txt": "quay", "bad.xml": "<alto", "lost.txt": "pier"}
    write(tmp_path / "truth", references | {"bare.xml": page(page_region("r", "")), ".x.txt": ""})
    outputs = {"v/a.XML": alto(alto_block("quai")), "bad.txt": "", "bare.txt": "x", "new.txt": "x"}
    write(tmp_path / "ocr", outputs)
    done = foxing_cli("compare", tmp_path / "truth", tmp_path / "ocr", "--json")

    found = json.loads(done.stdout)
    assert (done.returncode, found["cer"]) == (1, 0.25)
    assert {item["name"]: item["status"] for item in found["items"]} == {
        "v/a": "done",
        "bad": "failed",
        "lost": "failed",
        "bare": "no_reference",
        "new": "no_reference",
    }
    assert "bad.xml: broken XML" in done.stderr


def test_one_folder_may_hold_both_sides(tmp_path):
    write(tmp_path, {"1.gt.txt": "quay", "1.txt": "quai"})
    assert compare(tmp_path, tmp_path).cer == 0.25


def test_wrong_calls_say_what_is_wrong(tmp_path):
    text, bare = write(tmp_path, {"a/x.txt": "quay", "b/y.xml": page(page_region("r", ""))})
    with pytest.raises(BadItem, match="layout but no text"):
        compare(bare, text)
    for arguments, options, message in [
        ((text, tmp_path), {}, "two files or two folders"),
        ((text.parent, bare.parent), {}, "has the name"),
        ((text, text), {"profile": "loose"}, "strict, historical"),
        ((text, text), {"icdar": text}, "overwritten"),
    ]:
        with pytest.raises(WrongCall, match=message):
            compare(*arguments, **options)


def test_comparing_two_files_loads_no_heavy_library(tmp_path):
    files = write(tmp_path, {"a.xml": alto(alto_block("quay")), "b.txt": "quai"})
    command = [sys.executable, "-X", "importtime", "-m", "foxing", "compare", *files]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "rapidfuzz" in loaded
    assert not loaded & {"numpy", "cv2", "sqlalchemy", "PIL", "pypdfium2"}


def test_text_prints_lines_or_the_reading_text(tmp_path, foxing_cli):
    [file] = write(tmp_path, {"a.xml": alto(alto_block("Zü-", "rich"))})
    assert foxing_cli("text", file, env={"LC_ALL": "C", "PYTHONUTF8": "0"}).stdout == "Zü-\nrich\n"
    assert foxing_cli("text", file, "--reading").stdout == "Zürich\n"
