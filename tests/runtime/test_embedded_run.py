import json
import os
import shutil
import struct
import threading
import tracemalloc

import pytest
from PIL import Image, ImageDraw

import foxing
from tests.support.scripted import (
    EXAMPLES,
    Cue,
    records,
    statuses,
    text_of,
    write_page,
    write_pages,
)
from tests.support.servers import wait_until


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans").mkdir()
    return tmp_path / "scans"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(scripted, scans, out):
    def run(inputs=scans, **options):
        return foxing.run(
            inputs, out, **{"engine": "scripted", "workers": 1, "steps": "text"} | options
        )

    return run


def test_the_examples_are_read_and_scored_by_the_default_engine(foxing_cli, out):
    done = foxing_cli("run", EXAMPLES, "--truth", EXAMPLES, "--out", out)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["items"], summary["done"], summary["failed"]) == (4, 4, 0)
    assert records(out)["harbour"]["cer"] < 0.02
    assert "Rotterdam" in text_of(out, "harbour")
    found = {(each["type"], each["text"]) for each in records(out)["harbour"]["entities"]}
    assert {("LOC", "Rotterdam"), ("LOC", "Copenhagen"), ("PER", "Thomas Reid")} <= found
    assert (out / "alto" / "harbour.xml").is_file()
    assert (out / "report.html").is_file()


def test_real_scans_are_read_with_few_errors(corpora, out):
    pages = corpora / "pages" / "nubis-fr"
    result = foxing.run(sorted(pages.glob("*_18*.jpg")), out, truth=pages, profile="historical")
    assert (result.done, result.failed) == (4, 0)
    assert result.summary.cer < 0.03


def test_each_bad_file_fails_alone_with_its_name_and_cause(foxing_cli, scripted, scans, out):
    write_page(scans / "good.png")
    (scans / "empty.png").touch()
    (scans / "cut.jpg").write_bytes((EXAMPLES / "harbour.jpg").read_bytes()[:9000])
    (scans / "prose.tif").write_text("This is no image.")
    (scans / "broken.xml").write_text("<alto>\n<Layout>")
    (scans / "gone.png").symlink_to(scans / "nowhere")
    os.mkfifo(scans / "pipe.png")
    Image.new("1", (3000, 3000)).save(scans / "huge.png")
    done = foxing_cli("run", scans, "--out", out, "--engine=scripted", "--max-megapixels=8")
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    items = records(out)
    assert items.pop("good")["status"] == "done"
    causes = {
        "empty": "empty.png: the file is empty",
        "cut": "cut.jpg: the image is truncated",
        "prose": "prose.tif: it is not a readable",
        "broken": "broken.xml: ",
        "gone": "gone.png: it cannot be read",
        "pipe": "pipe.png: it is not a regular file",
        "huge": "huge.png: the image has 3000 x 3000 pixels",
    }
    assert {name: items[name]["error"][: len(causes[name])] for name in items} == causes
    assert [path.name for path in (out / "text").iterdir()] == ["good.txt"]


def test_an_engine_that_misbehaves_costs_one_page_each_time(run, scans, out):
    for cue in (Cue.CRASH, Cue.HANG, Cue.BUSY, Cue.BUSY_ONCE, Cue.RAISE):
        write_page(scans / f"{cue.name}.png", cue=cue)
    write_page(scans / "then.png")
    result = run(timeout=2)
    assert {name: (item["cause"], item["stage"]) for name, item in records(out).items()} == {
        "CRASH": ("crash", "recognize"),
        "HANG": ("timeout", "recognize"),
        "BUSY": ("unavailable", "recognize"),
        "RAISE": ("bug", "recognize"),
        "BUSY_ONCE": (None, None),
        "then": (None, None),
    }
    assert (result.done, result.failed) == (2, 4)
    assert not (out / "text" / "HANG.txt").exists()


def test_an_inked_page_that_comes_back_empty_is_told_from_a_blank_one(run, scans, out):
    write_page(scans / "blank.png", 120, Cue.NOTHING)
    inked = Image.new("L", (Cue.NOTHING, 120), 255)
    ImageDraw.Draw(inked).text((20, 50), "Quay", fill=0, font_size=20)
    inked.save(scans / "inked.png")
    run()
    assert {name: item["flags"] for name, item in records(out).items()} == {
        "blank": ["blank"],
        "inked": ["unread"],
    }


def test_engines_get_one_thread(run, scans, out, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "64")
    write_page(scans / "a.png", cue=Cue.TELL_THREADS)
    run()
    assert text_of(out, "a") == "1 1"


def test_every_frame_of_a_tiff_is_a_page_with_its_own_reference(run, scans, out):
    first, *others = (Image.new("RGBA", (Cue.READ, number)) for number in (1, 2, 6))
    first.save(scans / "book.tif", save_all=True, append_images=others)
    (scans / "book_0003.txt").write_text("Page 6 from Leith at 300 dpi\n")
    run(truth=scans)
    assert [text_of(out, name)[:6] for name in records(out)] == ["Page 1", "Page 2", "Page 6"]
    assert [item["cer"] for item in records(out).values()] == [None, None, 0]


def test_a_tiff_cut_between_frames_keeps_its_whole_pages_and_reports_the_loss(run, scans, out):
    first, *others = (Image.new("L", (Cue.READ, 50)) for _ in range(3))
    first.save(scans / "book.tif", save_all=True, append_images=others)
    (scans / "book.tif").write_bytes((scans / "book.tif").read_bytes()[:10_200])
    run()
    assert statuses(out)["book_0001"] == "done"
    assert list(statuses(out).values())[-1] == "failed"


def test_the_resolution_reaches_the_engine_or_is_recorded_as_assumed(run, scans, out):
    plain = write_page(scans / "bare.jp2").read_bytes()
    per_metre = struct.pack(">HHHHBB", 15748, 1, 15748, 1, 0, 0)
    resolution = struct.pack(">I4sI4s", 26, b"res ", 18, b"resc") + per_metre
    start = plain.index(b"jp2h") - 4
    (size,) = struct.unpack_from(">I", plain, start)
    header = struct.pack(">I", size + 26) + plain[start + 4 : start + size] + resolution
    (scans / "stated.jp2").write_bytes(plain[:start] + header + plain[start + size :])
    write_page(scans / "other.png")
    run()
    assert text_of(out, "stated").endswith("400 dpi")
    assert text_of(out, "bare") == text_of(out, "other")
    assumed = {item.name: item.scan.dpi_assumed for item in foxing.stored_items(out)}
    assert assumed == {"bare": True, "other": True, "stated": False}


def test_text_is_scored_without_an_engine_and_totals_are_sums(run, scans, out, tmp_path):
    truth = tmp_path / "truth"
    truth.mkdir()
    for name, reference, text in (("a", "x" * 10, "x" * 9 + "y"), ("b", "x" * 990, "x" * 990)):
        (truth / f"{name}.txt").write_text(reference)
        (scans / f"{name}.txt").write_text(text)
    (scans / "alone.txt").write_text("no reference")
    assert run(truth=truth).summary.cer == 0.001
    assert records(out)["alone"]["flags"] == ["no_reference"]
    assert "recognize" not in [maker["stage"] for maker in records(out)["a"]["provenance"]]


def test_a_blank_reference_counts_insertions_in_strict_json(run, scans, out):
    write_page(scans / "a.png")
    (scans / "a.txt").touch()
    run(truth=scans)
    json.loads((out / "summary.json").read_text(), parse_constant=pytest.fail)
    assert (records(out)["a"]["cer"], records(out)["a"]["character_edits"]) == (None, 28)


def test_entities_have_spans_and_boxes(run, scans, out):
    write_page(scans / "a.png")
    run(extractor="capitals", steps="text,entities")
    (entity,) = records(out)["a"]["entities"]
    assert text_of(out, "a")[entity["start"] : entity["end"]] == entity["text"] == "Leith"
    assert [(box["left"], box["right"]) for box in entity["boxes"]] == [(30, 39)]


def test_two_inputs_never_overwrite_each_other(run, scans, out, tmp_path):
    write_page(scans / "a.jpg", 1)
    write_page(scans / "a.png", 2)
    write_page(scans / "A.tif", 3)
    shutil.copytree(scans, tmp_path / "copy")
    run([scans, tmp_path / "copy", scans])
    run(write_page(tmp_path / "later" / "a.png", 4))
    names = list(records(out))
    assert len({name.casefold() for name in names}) == 7
    assert sorted(text_of(out, name)[5] for name in names) == list("1122334")


def test_secret_options_reach_no_result(run, scans, out, capfd):
    write_page(scans / "a.png")
    write_page(scans / "b.png", cue=Cue.LEAK)
    run(engine_options={"api_key": "hunter2-hunter2"})
    assert "***" in records(out)["b"]["error"]
    assert "hunter2" not in capfd.readouterr().err
    assert not [
        path for path in out.rglob("*.*") if path.is_file() and b"hunter2" in path.read_bytes()
    ]


def test_a_watched_folder_is_followed_until_stopped(run, scans, out):
    write_page(scans / "first.png")
    stop = threading.Event()
    watcher = threading.Thread(target=run, kwargs={"watch": True, "settle": 0.2, "stop": stop})
    watcher.start()
    try:
        wait_until((out / "text" / "first.txt").exists)
        write_page(scans / "box" / "second.png", 2)
        wait_until(lambda: (out / "items.jsonl").exists() and len(records(out)) == 2)
    finally:
        stop.set()
        watcher.join()
    assert statuses(out) == {"box/second": "done", "first": "done"}


def test_memory_does_not_grow_with_the_results(run, scans, tmp_path):
    def peak(folder):
        tracemalloc.start()
        run(folder)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    run(write_pages(scans, 1))
    few = peak(write_pages(tmp_path / "few", 120, first=2))
    many = peak(write_pages(tmp_path / "many", 240, first=122))
    # The report's list has a row for each page; an item itself is several times that.
    assert (many - few) / 240 < 1500
