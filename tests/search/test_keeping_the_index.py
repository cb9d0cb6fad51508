import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from foxing.api.run import run
from foxing.api.run_folder import sole_writer, stored_items
from foxing.api.search import SearchIndex, search_run
from foxing.errors import FoxingError, WrongCall
from foxing.search import following
from foxing.search.index import Index
from tests.report.items import failed
from tests.search.folders import export, export_texts, names, page


def contents(folder):
    with closing(Index(folder / ".foxing" / "search.sqlite")) as index:
        totals = index.totals()
        return index.vocabulary.commonest(1000), totals.items, totals.words


def test_an_open_index_follows_a_run_that_grows_and_changes(tmp_path):
    feed, out = tmp_path / "feed", tmp_path / "out"
    feed.mkdir()
    (feed / "one.txt").write_text("low tide")
    run(feed, out, steps="text", workers=1)
    with SearchIndex(out) as index:
        assert names(index.search("tide")) == ["one"]
        (feed / "one.txt").write_text("high water")
        (feed / "two.txt").write_text("spring tide")
        run(feed, out, steps="text", workers=1)
        with sole_writer(out):
            assert names(index.search("tide")) == ["two"]
            assert names(index.search("water")) == ["one"]
    export(out, page("three", "neap tide"))
    assert [item.name for item in stored_items(out)] == ["one", "three", "two"]


def test_updates_leave_what_a_fresh_build_would(tmp_path):
    first = [
        page("a", "tide " * 9, entities=[("LOC", "tide")]),
        page("b", "to-day"),
        page("c", "ebb"),
    ]
    search_run(export(tmp_path / "updated", *first), "tide")
    last = [page("a", "one tide"), failed("b"), page("d", "flood tide tide")]
    results = [search_run(export(tmp_path / name, *last), "tide") for name in ("updated", "fresh")]
    assert results[0] == results[1]
    assert contents(tmp_path / "updated") == contents(tmp_path / "fresh")
    assert search_run(tmp_path / "updated", entities="tide").total == 0


def test_only_what_changed_is_read(tmp_path, monkeypatch):
    search_run(export_texts(tmp_path, "low tide", "high tide"), "tide")
    export_texts(tmp_path, "low tide", "high tide", "neap tide")
    added, add = [], Index._add
    monkeypatch.setattr(Index, "_add", lambda *call: added.append(call[1].name) or add(*call))
    os.utime(tmp_path / ".foxing" / "results.sqlite", (1, 1))
    assert (search_run(tmp_path, "tide").total, added) == (3, ["2"])
    monkeypatch.delattr(Index, "versions")
    assert search_run(tmp_path, "tide").total == 3


def test_a_stopped_build_goes_on_where_it_was(tmp_path, monkeypatch):
    export_texts(tmp_path, *["low tide"] * 5)
    add = Index._add

    def stop_at_the_fourth(index, item, *rest):
        add(index, item, *rest)
        if item.name == "3":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(following, "_BATCH", 2)
        patch.setattr(Index, "_add", stop_at_the_fourth)
        search_run(tmp_path, "tide")
    assert contents(tmp_path) == ({"low": 2, "tide": 2}, 2, 4)
    monkeypatch.setattr(following, "_BATCH", 2)
    assert search_run(tmp_path, "tide").total == 5


def test_searches_at_once_beside_a_writer_each_see_a_whole_state(tmp_path):
    export_texts(tmp_path, "low tide")

    def watch():
        seen = [search_run(tmp_path, "tide", limit=99) for _ in range(8)]
        assert all(each.total == len(set(names(each))) for each in seen)
        return [each.total for each in seen]

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(watch) for _ in range(3)]
        for count in range(2, 20):
            export_texts(tmp_path, *["low tide"] * count)
    assert all(reader.result() == sorted(reader.result()) for reader in readers)
    assert search_run(tmp_path, "tide").total == 19


@pytest.mark.parametrize("texts", [(), ("",), ("?!",), ("1 2 3",)])
def test_a_run_without_words_finds_nothing(tmp_path, texts):
    assert search_run(export_texts(tmp_path, *texts), "tide").total == 0


def test_a_newer_or_damaged_index_is_refused_clearly(tmp_path):
    search_run(export_texts(tmp_path, "low tide"), "tide")
    path = tmp_path / ".foxing" / "search.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(WrongCall, match="newer Foxing"):
        search_run(tmp_path, "tide")
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(FoxingError, match="delete it"):
        search_run(tmp_path, "tide")
    path.unlink()
    assert search_run(tmp_path, "tide").total == 1
