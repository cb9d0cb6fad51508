"""Each test runs on SQLite with a folder, and on PostgreSQL with S3."""

import contextlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from foxing.document.blobs import blob_of_bytes
from foxing.errors import BadItem, TryLater, WrongCall
from foxing.runtime.blob_store import BlobStore
from foxing.runtime.results import schema
from foxing.runtime.results.admission import Admission, Applicant
from foxing.runtime.results.database import Database, migrate, sqlite_url
from foxing.runtime.results.pruning import prune
from foxing.runtime.results.store import Results
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Blob, Cause, Item
from tests.support.servers import free_port


class Stores:
    def __init__(self, url, blobs):
        self.url, self.blobs = url, blobs
        self.database = Database(url)
        self.results = Results(self.database)
        self.admission = Admission(self.database, "settings")

    def admit(self, name, content=b"scan", origin=None):
        item = Item(name=name, collection="c", request={"engine": "default"})
        item.source.blob.CopyFrom(blob_of_bytes(content))
        self.admission.admit([Applicant(item, origin or name, "arrival")], "feed")
        self.blobs.offload(item)
        self.results.mark_handed_over([item.id])
        return item

    def finish(self, item):
        item.scan.preview.CopyFrom(blob_of_bytes(b"preview of " + item.name.encode()))
        self.blobs.offload(item)
        self.results.save([item])

    def holds(self, blob):
        with contextlib.suppress(BadItem):
            return bool(self.blobs.read(blob))
        return False


@pytest.fixture(params=["local", "servers"])
def stores(request, tmp_path, monkeypatch):
    if request.param == "local":
        stores = Stores(sqlite_url(tmp_path / "a?%b.sqlite"), BlobStore(str(tmp_path / "blobs")))
    else:
        s3 = request.getfixturevalue("s3")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(name, s3.keys[name])
        url = request.getfixturevalue("postgres").create_database()
        stores = Stores(url, BlobStore(s3.create_prefix(), s3.endpoint))
    yield stores
    stores.database.close()


def failed(item):
    copy = Item.FromString(item.SerializeToString())
    fail(copy, "recognize", Cause.CAUSE_CRASH, "died")
    return copy


def test_the_migrations_build_todays_tables(stores):
    with stores.database.writing() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(sa.text("DROP TABLE alembic_version"))
        migrate(connection)
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_results_of_a_newer_release_are_refused(stores):
    with stores.database.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(WrongCall, match="newer Foxing"):
        Database(stores.url)


def test_a_late_copy_never_undoes_a_result(stores):
    item = stores.admit("a")
    for copy in (failed(item), item, failed(item), item, failed(item)):
        stores.results.save([copy])
    assert stores.results.counts() == {"c": (0, 1, 0)}
    assert list(stores.results.finished("c")) == [item]


def test_the_result_of_a_replaced_item_is_not_stored(stores):
    old, new = stores.admit("a", b"first scan"), stores.admit("a", b"second scan")
    assert stores.results.save([old]) == {}
    assert stores.results.find("c", "A")[1].id == new.id


def test_an_item_whose_submitter_died_before_sending_it_does_not_wait_for_ever(stores):
    applicant = Applicant(Item(name="a", collection="c"), "origin", "arrival")
    stores.admission.admit([applicant], "feed")
    assert (stores.results.counts(), stores.results.waiting_by_engine()) == ({}, {})
    assert not stores.admission.was_handed_over("arrival", with_these_settings=False)
    stores.results.mark_handed_over([applicant.item.id])
    assert stores.results.counts() == {"c": (1, 0, 0)}
    assert stores.admission.was_handed_over("arrival", with_these_settings=False)


def test_a_retry_that_fails_again_at_once_stays_failed(stores):
    item = stores.admit("a")
    stores.results.keep_submissions([item])
    stores.results.save([failed(item)])
    assert stores.results.retry(item.id, lambda sent: stores.results.save([failed(sent)]))
    assert stores.results.counts() == {"c": (0, 0, 1)}
    assert stores.results.retry(item.id, lambda sent: None)
    assert stores.results.counts() == {"c": (1, 0, 0)}


def test_finished_items_come_in_one_order_over_many_pages(stores):
    names = [f"{prefix}{number}" for prefix in ("é", "Z", "a_", "a/") for number in range(60)]
    applicants = [Applicant(Item(name=name, collection="c"), name, "") for name in names]
    stores.admission.admit(applicants, "feed")
    stores.results.save([each.item for each in applicants])
    assert [item.name for item in stores.results.finished("c")] == sorted(names, key=str.casefold)


def test_submitters_that_race_for_a_name_each_get_their_own(stores):
    with ThreadPoolExecutor(4) as threads:
        admitted = threads.map(lambda n: stores.admit("a", b"%d" % n, origin=str(n)), range(4))
        assert sorted(item.name for item in admitted) == ["a", "a~2", "a~3", "a~4"]


def test_pruning_keeps_what_waits_what_can_be_retried_and_what_export_reads(stores):
    waiting, broken, done = (stores.admit(name, name.encode()) for name in ("w", "b", "d"))
    stores.results.save([failed(broken)])
    stores.finish(done)
    assert prune(stores.database, stores.blobs, dry_run=True).blobs == 1
    assert stores.holds(done.source.blob)
    assert prune(stores.database, stores.blobs).blobs == 1
    blobs = (waiting.source.blob, broken.source.blob, done.scan.preview, done.source.blob)
    assert list(map(stores.holds, blobs)) == [True, True, True, False]


def test_a_file_submitted_while_it_is_pruned_is_not_lost(stores):
    stores.finish(stores.admit("first", b"same bytes"))
    deleting, delete = threading.Event(), stores.blobs.prune

    def slow_delete(*arguments):
        deleting.set()
        threading.Event().wait(0.5)
        return delete(*arguments)

    stores.blobs.prune = slow_delete
    with ThreadPoolExecutor(1) as thread:
        pruning = thread.submit(prune, stores.database, stores.blobs)
        deleting.wait()
        second = stores.admit("second", b"same bytes")
    assert pruning.result().blobs == 1
    assert stores.holds(second.source.blob)


def test_a_key_cannot_leave_the_store(stores):
    with pytest.raises(BadItem, match="not the key"):
        stores.blobs.read(Blob(key="../a?%b.sqlite"))


def test_an_absent_database_means_try_later_and_tells_no_password():
    with pytest.raises(TryLater) as raised:
        Database(f"postgresql://foxing:hunter2@127.0.0.1:{free_port()}/foxing")
    assert "hunter2" not in str(raised.value)


def test_names_longer_than_an_index_entry_are_kept_apart(stores):
    stem = "".join(chr(random.Random(n).randrange(0x4E00, 0x9FFF)) for n in range(1300))
    for ending in "ab":
        stores.finish(stores.admit(stem + ending, origin=ending))
    assert stores.results.find("c", f"{stem}b")[1].name == f"{stem}b"
    assert stores.results.counts()["c"].done == 2


def test_a_bucket_in_another_region_is_not_waited_for(monkeypatch):
    class Elsewhere(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(301)

    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "anything")
    with HTTPServer(("127.0.0.1", 0), Elsewhere) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        blobs = BlobStore("s3://scans", f"http://127.0.0.1:{server.server_port}")
        with pytest.raises(WrongCall, match="AWS_REGION"):
            blobs.read(Blob(key=f"{'0' * 64}/{'0' * 64}"))
        server.shutdown()
