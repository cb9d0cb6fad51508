import os
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foxing.errors import TryLater, WrongCall
from foxing.ingest.feeds import discard, disk, stock
from foxing.ingest.feeds import folder as folder_feed
from foxing.ingest.folders import References, arrivals_in
from tests.support.feeding import SETTLE, Consumer, mets_of, names, one_look, until_settled


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    # However slow this machine is, a wait ends only where a test says so.
    monkeypatch.setattr(stock, "_PATIENCE", 10_000)
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def put(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(b"content")


def looks_while_growing(feed, path):
    arrivals = []
    for _ in range(15):
        with path.open("ab") as file:
            file.write(b"more")
        arrivals += one_look(feed)
    return arrivals


def test_new_files_arrive_once_and_litter_never(consumer, inbox):
    put(inbox, "a.jpg", "Thumbs.db", ".b.jpg", "c.jpg.part", "out/text/a.txt", "@eaDir/a.jpg")
    feed = consumer.open(inbox, watch=True, skip=[inbox / "out"], seen=lambda *_: False)
    assert names(until_settled(feed)) == ["a"]
    put(inbox, "box 1/deep/d.tif")
    (inbox / "c.jpg.part").rename(inbox / "c.jpg")
    assert names(until_settled(feed)) == ["c", "box 1/deep/d"]
    assert until_settled(feed) == []


def test_a_growing_file_waits_while_its_neighbour_arrives(consumer, inbox):
    put(inbox, "whole.jpg")
    feed = consumer.open(inbox, watch=True)
    assert names(looks_while_growing(feed, inbox / "slow.jpg")) == ["whole"]
    assert names(until_settled(feed)) == ["slow"]


def test_a_copy_that_keeps_an_old_date_still_waits(consumer, inbox):
    put(inbox, "a.jpg")
    os.utime(inbox / "a.jpg", (0, 0))
    feed = consumer.open(inbox, watch=True)
    assert one_look(feed) == []
    assert names(until_settled(feed)) == ["a"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who writes a file")
def test_a_stalled_copy_waits_until_it_is_closed(consumer, inbox):
    feed = consumer.open(inbox, watch=True)
    with (inbox / "a.tif").open("wb", buffering=0) as file:
        file.write(b"half")
        assert until_settled(feed) == []
    assert names(until_settled(feed)) == ["a"]


def test_a_file_written_over_arrives_again_under_its_key(consumer, inbox):
    put(inbox, "a.jpg")
    feed = consumer.open(inbox, watch=True)
    [first] = until_settled(feed)
    (inbox / "a.jpg").write_bytes(b"scanned again")
    second = next(filter(None, (next(feed) for _ in range(1000))))
    assert (second.key, second.version != first.version) == (first.key, True)


@pytest.mark.parametrize("where", ["inbox", "truth", "inbox/truth"])
@pytest.mark.parametrize("reference", ["a.gt.txt", "a_0002.xml"])
def test_a_scan_waits_for_its_growing_reference(consumer, inbox, tmp_path, where, reference):
    (truth := tmp_path / where).mkdir(exist_ok=True)
    put(inbox, "a.tif")
    feed = consumer.open(inbox, watch=True, truth=truth)
    assert looks_while_growing(feed, truth / reference) == []
    [arrival] = until_settled(feed)
    assert arrival.truth == (truth / reference if reference == "a.gt.txt" else None)


def test_a_late_reference_brings_only_its_own_scan_again(consumer, inbox):
    put(inbox, "page_0001.jpg", "page_0002.jpg")
    feed = consumer.open(inbox, watch=True, truth=inbox)
    assert [arrival.truth for arrival in until_settled(feed)] == [None, None]
    put(inbox, "page_0002.txt")
    assert [(each.name, each.truth.name) for each in until_settled(feed)] == [
        ("page_0002", "page_0002.txt")
    ]


def test_a_reference_that_comes_before_its_scan_is_no_item(consumer, inbox):
    put(inbox, "a.txt", "b.gt.txt")
    feed = consumer.open(inbox, watch=True, truth=inbox)
    assert looks_while_growing(feed, inbox / ".a.tif.Xk3") == []
    (inbox / ".a.tif.Xk3").rename(inbox / "a.tif")
    assert [(each.path.name, each.truth.name) for each in until_settled(feed)] == [
        ("a.tif", "a.txt")
    ]


def test_clearing_a_scan_away_does_not_make_its_reference_an_item(consumer, inbox):
    put(inbox, "a.jpg", "a.txt")
    feed = consumer.open(inbox, watch=True)
    assert names(until_settled(feed)) == ["a"]
    (inbox / "a.jpg").unlink()
    assert until_settled(feed) == []


PACKAGE = mets_of(["./scans/1.tif", "ocr/page%201.xml"], ["scans/2.tif", "../outside.jpg"])


@pytest.mark.parametrize("mets_comes", ["first", "last"])
def test_a_package_that_is_copied_slowly_arrives_once_and_whole(consumer, inbox, mets_comes):
    feed, issue = consumer.open(inbox, watch=True), inbox / "issue"
    put(inbox, "outside.jpg", "issue/scans/1.tif", "issue/ocr/page 1.xml")
    if mets_comes == "first":
        (issue / "0002647.xml").write_bytes(PACKAGE)
    assert names(looks_while_growing(feed, issue / "scans/.2.tif.part")) == ["outside"]
    (issue / "scans/.2.tif.part").rename(issue / "scans/2.tif")
    if mets_comes == "last":
        (issue / "0002647.xml").write_bytes(PACKAGE)
    assert names(until_settled(feed)) == ["issue/0002647"]
    assert until_settled(consumer.open(inbox, watch=True)) == []


def test_a_package_comes_again_with_a_late_file_of_its_own_but_not_with_another(consumer, inbox):
    put(inbox, "issue/scans/1.tif")
    (inbox / "issue/mets.xml").write_bytes(PACKAGE)
    (inbox / "broken-mets.xml").write_bytes(PACKAGE[:150])
    feed = consumer.open(inbox, watch=True)
    assert names(until_settled(feed)) == ["broken-mets", "issue/mets"]
    put(inbox, "issue/scans/2.tif", "issue/scans/unlisted.tif")
    assert names(until_settled(feed)) == ["issue/mets", "issue/scans/unlisted"]


def test_a_folder_that_never_stops_filling_is_not_held_for_ever(consumer, inbox, monkeypatch):
    monkeypatch.setattr(stock, "_PATIENCE", 0.1)
    put(inbox, "box/a.jpg")
    feed = consumer.open(inbox, watch=True)
    assert names(looks_while_growing(feed, inbox / "box/scanner.log")) == ["box/a"]


def test_a_restart_neither_misses_nor_repeats(consumer, inbox):
    put(inbox, "a.jpg", "b.jpg", "c.jpg")
    feed = consumer.open(inbox, watch=True)
    assert next(filter(None, feed)).name == "a"
    feed.close()
    put(inbox, "0.jpg")
    os.utime(inbox / "0.jpg", (0, 0))
    (inbox / "a.jpg").chmod(0o600)
    assert names(until_settled(consumer.open(inbox, watch=True))) == ["0", "b", "c"]


def test_nothing_is_lost_while_the_record_is_away(consumer, inbox):
    put(inbox, "a.jpg", "b.jpg", "c.jpg")
    outages = [False, True, True]

    def seen(key, version):
        if outages and outages.pop(0):
            raise TryLater("The database is away.")
        return False

    feed = consumer.open(inbox, watch=True, seen=seen)
    assert names(until_settled(feed) + until_settled(feed)) == ["a", "b", "c"]


def test_a_wrong_folder_is_refused_and_a_vanished_one_waited_for(consumer, inbox, tmp_path):
    with pytest.raises(WrongCall, match="no folder"):
        next(consumer.open(tmp_path / "typo", watch=True))
    feed = consumer.open(inbox, watch=True)
    one_look(feed)
    inbox.rmdir()
    assert until_settled(feed) == []
    put(inbox, "a.jpg")
    assert names(until_settled(feed)) == ["a"]


def test_a_new_file_costs_nothing_for_each_old_one(consumer, inbox, monkeypatch):
    monkeypatch.setattr(folder_feed, "_THOROUGH_SHARE", 1e-9)
    put(inbox, *(f"page_{number:04d}.tif" for number in range(300)))
    feed = consumer.open(inbox, watch=True)
    assert len(until_settled(feed)) == 300

    stamped, stamp_of = set(), disk.stamp_of
    monkeypatch.setattr(disk, "stamp_of", lambda path: stamped.add(path) or stamp_of(path))
    consumer.questions = 0
    put(inbox, "page_9999.tif")
    assert names(until_settled(feed)) == ["page_9999"]
    assert (stamped, consumer.questions) == ({f"{inbox}/page_9999.tif"}, 1)

    monkeypatch.setattr(folder_feed, "walk", lambda *_: pytest.fail("a quiet tree was listed"))
    assert until_settled(feed) == []


def test_stopping_ends_the_watch_and_discarding_spares_the_users_file(consumer, inbox):
    put(inbox, "a.jpg", "b.jpg")
    feed = consumer.open(inbox, watch=True)
    arrival = next(filter(None, feed))
    consumer.stop.set()
    assert list(feed) == []
    discard(arrival, consumer.scratch)
    discard(arrival, inbox)
    assert arrival.path.exists()


STEMS = ["a", "a_0001", "a_0002", "a_0001_0001", "a.b", "a.b_0001", "b", "é", "e\u0301", ".x"]
SUFFIXES = [".tif", ".JPG", ".txt", ".xml", ".alto.xml", ".md5", ".pdf", ".zip"]
FILES = st.builds(str.__add__, st.sampled_from(STEMS), st.sampled_from(SUFFIXES))


@settings(max_examples=25)
@given(st.sets(FILES, max_size=12))
def test_a_watch_finds_what_one_pass_finds(file_names):
    with tempfile.TemporaryDirectory() as name:
        put(folder := Path(name), *file_names)
        feed = Consumer(folder / ".scratch").open(folder, watch=True, truth=folder)
        watched = one_look(feed)
        time.sleep(SETTLE)
        watched += one_look(feed)
        assert [(each.name, each.key, each.truth) for each in watched] == [
            (each.name, each.key, each.truth) for each in arrivals_in(folder, References(folder))
        ]
