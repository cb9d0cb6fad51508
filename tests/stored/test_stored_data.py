"""What each release stored opens, whole, in this one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import foxing
from foxing.document.confusions import ConfusionModel
from foxing.report.outputs import write_totals
from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster.envelopes import unseal

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
OCR = "inputs/1891-11-20-letters.txt"


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda path: path.stem)
def release(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path)
    monkeypatch.chdir(tmp_path)


def records(folder):
    return [json.loads(line) for line in Path(folder, "items.jsonl").read_text().splitlines()]


def test_this_version_has_stored_its_data():
    assert foxing.__version__ in [path.stem for path in RELEASES]


def test_a_run_gives_back_all_that_it_wrote():
    then, items = records("run"), list(foxing.stored_items("run"))
    Path("again").mkdir()
    write_totals(iter(items), Path("again"))
    now = records("again")
    assert [{key: new[key] for key in old} for old, new in zip(then, now, strict=True)] == then
    assert {record["status"] for record in now} == {"done", "failed"}
    for part in ("entities", "events", "corrections"):
        assert any(record[part] for record in now)
    for item in (each for each in items if not each.HasField("failure")):
        assert Path(f"run/text/{item.name}.txt").read_text().strip() == item.document.text
    (scan,) = (item.scan for item in items if item.HasField("scan"))
    assert BlobStore("run/.foxing/blobs").read(scan.preview).startswith(b"\xff\xd8")
    assert ConfusionModel.from_json(Path("run/confusions.json").read_bytes()).counts


def test_a_run_is_searched_and_added_to():
    assert foxing.search_run("run", "Rotterdam").hits
    Path("new.txt").write_text("The brig Zephyr has sailed.")
    assert foxing.run("new.txt", "run", steps="text", workers=1).summary.done == 6
    assert [hit.name for hit in foxing.search_run("run", "Zephyr").hits] == ["new"]


def test_a_message_and_its_blob_are_read():
    blobs = BlobStore("blobs")
    item = unseal(Path("message").read_bytes(), blobs, "ingest")
    assert blobs.read(item.source.blob) == b"Low tide. " * 5000


def test_a_knowledge_base_links():
    assert foxing.find_in_kb("authorities.kb", "Copenhagen")[0].label == "Copenhagen"


@pytest.mark.parametrize("model", ["crf", "network"])
def test_an_entity_model_tags_as_it_did(model):
    Path("response").write_text(foxing.tag("corpus.conll", model=model))
    assert foxing.score_entities(f"{model}.conll", "response")["nerc"]["strict"]["f1"] > 0.95


def test_a_calibration_and_a_corrector_are_used():
    plain, calibrated = (
        foxing.estimate_cer(OCR, calibration=c) for c in (None, "calibration.json")
    )
    assert calibrated != plain
    assert foxing.correct_text(OCR, corrector_model="corrector.npz") != foxing.text(OCR)


def test_a_study_goes_on():
    then = json.loads(Path("study/study.json").read_text())["rows"]
    job = {"lang": "en", "conditions": "LEV-0", "limit": 60, "images": False, "workers": 1}
    assert foxing.study("corpus.conll", "study", **job).rows[0].cer == pytest.approx(
        then[0]["cer"], abs=0.01
    )


def test_what_a_newer_release_stored_is_refused():
    with closing(sqlite3.connect("run/.foxing/results.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with closing(sqlite3.connect("authorities.kb")) as database:
        database.execute("PRAGMA user_version = 9999")
    with pytest.raises(foxing.WrongCall, match="newer Foxing"):
        next(foxing.stored_items("run"))
    with pytest.raises(foxing.WrongCall, match="newer Foxing"):
        foxing.find_in_kb("authorities.kb", "Leith")
