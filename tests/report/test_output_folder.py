import contextlib
import csv
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.confusions import ConfusionModel
from foxing.document.formats import read_document
from foxing.errors import BadItem, WrongCall
from foxing.report.formats import FORMATS
from foxing.report.outputs import (
    check_formats,
    has_outputs,
    remove_outputs,
    write_item,
    write_totals,
)
from foxing.v1.item_pb2 import Flag, Item
from tests.report.items import done, estimated, failed, outbreak


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def totals(items, out):
    write_totals(items, out)
    lines = (out / "items.jsonl").read_text(encoding="utf-8").splitlines()
    return [strict_json(line) for line in lines], strict_json((out / "summary.json").read_bytes())


def test_an_item_gives_its_text_and_alto_under_its_name(tmp_path):
    write_item(done("1840/no.7", "Genève\nlow tide"), tmp_path)
    assert (tmp_path / "text/1840/no.7.txt").read_bytes() == "Genève\nlow tide\n".encode()
    with (tmp_path / "alto/1840/no.7.xml").open("rb") as alto:
        assert read_document(alto, "no.7.xml").text == "Genève\nlow tide"


@pytest.mark.parametrize("name", FORMATS)
def test_every_listed_format_is_written(tmp_path, name):
    write_item(done("quay", "ferry to Leith", "ferry to Leith"), tmp_path, [name])
    assert b"Leith" in (tmp_path / name / f"quay{FORMATS[name].suffix}").read_bytes()


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(WrongCall, match=r"'docx'.*text, alto"):
        check_formats(["text", "docx"])


@given(st.lists(st.sampled_from(["..", ".", "/", "a", "\0", "\\"]), max_size=6).map("".join))
def test_no_name_leaves_its_folder(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("names")
    # An absolute name is aimed at this test's own folder.
    name = f"{root}/elsewhere/{name.replace('..', 'a')}" if name.startswith("/") else name
    with contextlib.suppress(BadItem):
        write_item(done(name), root / "deep/down/out")
    folders = tuple(f"deep/down/out/{folder}/" for folder in ("text", "alto", "report"))
    assert [file for file in files_in(root) if not file.startswith(folders)] == []


@pytest.mark.parametrize("name", ["../up", "a/../../up", "x" * 255, "quay.txt/inside"])
def test_a_name_that_can_make_no_file_fails_alone(tmp_path, name):
    write_item(done("quay"), tmp_path / "out")
    before = files_in(tmp_path)
    with pytest.raises(BadItem):
        write_item(done(name), tmp_path / "out")
    remove_outputs(name, tmp_path / "out")
    assert files_in(tmp_path) == before


def test_deleted_files_are_noticed(tmp_path):
    admitted = Item(name="quay", id="1")
    assert not has_outputs(admitted, tmp_path)
    write_item(done("quay"), tmp_path)
    for file in files_in(tmp_path):
        assert has_outputs(admitted, tmp_path)
        (tmp_path / file).unlink()
        assert not has_outputs(admitted, tmp_path)
        write_item(done("quay"), tmp_path)


def test_another_version_of_an_item_leaves_nothing_of_the_last(tmp_path):
    write_item(done("quay", id="old"), tmp_path)
    assert not has_outputs(Item(name="quay", id="new"), tmp_path)
    write_item(done("quay", id="new"), tmp_path, ["text"])
    assert not (tmp_path / "alto/quay.xml").exists()


def test_asking_for_one_more_format_keeps_the_others(tmp_path):
    write_item(done("quay"), tmp_path, ["alto"])
    assert not has_outputs(done("quay"), tmp_path, ["text"])
    write_item(done("quay"), tmp_path, ["text"])
    assert has_outputs(done("quay"), tmp_path, ["text", "alto"])


def test_a_write_that_stops_half_way_is_not_taken_for_either_version(tmp_path):
    write_item(done("quay", "old", id="old"), tmp_path, ["text"])
    (tmp_path / "alto/quay.xml").mkdir(parents=True)
    with pytest.raises(BadItem):
        write_item(done("quay", "new", id="new"), tmp_path)
    for version in ("old", "new"):
        assert not has_outputs(Item(name="quay", id=version), tmp_path, ["text"])
    assert files_in(tmp_path) == []


def test_removal_spares_the_users_own_files(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "page/quay.xml").write_text("a transcription")
    write_item(done("quay"), tmp_path)
    remove_outputs("quay", tmp_path)
    assert files_in(tmp_path) == ["page/quay.xml"]


def test_each_item_has_a_line_with_its_entities_and_errors(tmp_path):
    items = [done("quay", "to Leith", "to Leeth", entities=[("LOC", "Leith")]), failed("torn")]
    (quay, torn), summary = totals(items, tmp_path)
    box = {"page": 0, "left": 30, "top": 0, "right": 80, "bottom": 20}
    entity = {"type": "LOC", "text": "Leith", "start": 3, "end": 8, "confidence": 0.5}
    assert quay["entities"] == [entity | {"boxes": [box], "link": None, "other_links": []}]
    assert (quay["status"], quay["error"], quay["estimated_cer"]) == ("done", None, None)
    assert (quay["cer"], quay["wer"], quay["confidence"], quay["events"]) == (1 / 8, 0.5, 0.9, [])
    assert (torn["status"], torn["error"]) == ("failed", "the image is truncated")
    assert (summary["items"], summary["done"], summary["failed"]) == (2, 1, 1)
    assert (summary["entities"], summary["causes"]) == ({"LOC": 1}, {"bad_input": 1})
    assert summary["confusions"] == [{"reference": "e", "output": "i", "count": 1}]
    model = ConfusionModel.from_json((tmp_path / "confusions.json").read_bytes())
    assert model.probability("e", "i") == 0.5


def test_a_line_has_links_events_corrections_and_the_date(tmp_path):
    (record,), summary = totals([outbreak()], tmp_path)
    [entity], [event] = record["entities"], record["events"]
    assert entity["link"] == {
        "id": "Q1",
        "label": "Port of Leith",
        "uri": "https://example.org/Q1",
        "confidence": 0.75,
    }
    assert [link["id"] for link in entity["other_links"]] == ["NIL"]
    assert (record["date"], event["type"]) == ("1832-02-17", "epidemic")
    assert [
        (a["role"], a["value"], a["start"], a["end"], len(a["boxes"])) for a in event["arguments"]
    ] == [
        ("disease", "cholera", 2, 9, 1),
        ("location", "United Kingdom", None, None, 0),
    ]
    assert record["corrections"] == [
        {"start": 26, "end": 27, "original": "b", "corrected": "h", "confidence": 0.75}
    ]
    assert (summary["events"], summary["linked"], summary["corrections"]) == ({"epidemic": 1}, 1, 1)


def test_a_runs_events_are_one_table(tmp_path):
    write_totals([outbreak("=a"), done("quiet"), outbreak("b")], tmp_path)
    with (tmp_path / "events.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = [(row["item"], row["date"], row["value"]) for row in csv.DictReader(table)]
    values = ("cholera", "United Kingdom")
    assert rows == [(name, "1832-02-17", value) for name in ("'=a", "b") for value in values]


def test_the_text_as_it_was_read_is_kept_as_long_as_its_corrections(tmp_path):
    write_item(outbreak("quay"), tmp_path)
    original = tmp_path / "original/quay.txt"
    assert original.read_bytes().endswith(b"since tbe spring\n")
    assert (tmp_path / "text/quay.txt").read_bytes().endswith(b"since the spring\n")
    original.rename(tmp_path / "aside")
    assert not has_outputs(Item(name="quay", id="1"), tmp_path)
    write_item(outbreak("quay"), tmp_path)
    write_item(done("quay", id="uncorrected"), tmp_path)
    assert not original.exists()


def test_the_runs_estimate_is_over_the_characters_that_have_one(tmp_path):
    items = [estimated(done("a", "a" * 10), 0.2), estimated(done("b", "b" * 90), 0.0), done("c")]
    records, summary = totals(items, tmp_path)
    assert [record["estimated_cer_interval"] for record in records] == [[0.1, 0.4], [0, 0], None]
    assert (summary["estimated"], summary["estimated_cer"]) == (2, 0.02)
    assert summary["estimated_cer_interval"] == [0.01, 0.04]


def test_totals_are_sums_of_counts_and_not_means_of_rates(tmp_path):
    items = [done("short", "b" + "a" * 9, "a" * 10), done("long", "a" * 990, "a" * 990)]
    _, summary = totals([*items, done("unscored")], tmp_path)
    assert (summary["cer"], summary["scored"]) == (0.001, 2)
    assert [maker["cpu_seconds"] for maker in summary["provenance"]] == [1.5]


def test_an_empty_reference_has_no_rate_but_its_insertions_count(tmp_path):
    (blank, _), summary = totals([done("blank", "xyz", ""), done("pier", "pier", "pier")], tmp_path)
    assert (blank["cer"], blank["character_edits"], summary["cer"]) == (None, 3, 0.75)


def test_a_failed_items_partial_results_are_not_counted(tmp_path):
    item = done(
        "late", "to Leith", "to Perth", entities=[("LOC", "Leith")], flags=[Flag.FLAG_BLANK]
    )
    item.failure.CopyFrom(failed("late").failure)
    (record,), summary = totals([item], tmp_path)
    assert (record["entities"], summary["cer"], summary["words"]) == ([], None, 0)


@given(st.text(st.sampled_from('a"\\\n\r\x0b\x1c\x85\u2028\u2029𝔄'), min_size=1))
def test_any_text_stays_on_its_line(tmp_path_factory, text):
    (record,), _ = totals([failed(text, text)], tmp_path_factory.mktemp("lines"))
    assert (record["name"], record["error"]) == (text, text)


def test_totals_that_fail_leave_the_last_ones_whole(tmp_path):
    write_totals([done("quay")], tmp_path)
    before = {file: (tmp_path / file).read_bytes() for file in files_in(tmp_path)}

    def interrupted():
        yield done("pier")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_totals(interrupted(), tmp_path)
    assert {file: (tmp_path / file).read_bytes() for file in files_in(tmp_path)} == before


def test_totals_keep_little_of_each_item(tmp_path):
    item = done("quay", "low tide at Leith", "low tide at Perth")

    def peak(count):
        tracemalloc.start()
        write_totals((item for _ in range(count)), tmp_path)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(3500) - peak(1500) < 2000 * 100


def test_writing_outputs_imports_nothing_heavy():
    heavy = "{'numpy', 'PIL', 'cv2', 'sqlalchemy'}"
    code = f"import sys, foxing.report.outputs; sys.exit(' '.join({heavy} & set(sys.modules)) or 0)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""
