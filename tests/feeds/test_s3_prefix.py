from concurrent.futures import ThreadPoolExecutor

import pytest

from foxing.errors import TryLater, WrongCall
from foxing.ingest.discovery import items_of
from foxing.ingest.feeds import bucket, discard
from foxing.runtime.blob_store import open_object_store
from tests.support.feeding import mets_of, names, one_look, until_settled


@pytest.fixture
def prefix(s3, monkeypatch):
    for name, value in s3.keys.items():
        monkeypatch.setenv(name, value)
    return s3.create_prefix()


@pytest.fixture
def put(s3, prefix):
    objects = open_object_store(prefix, s3.endpoint)

    def put_each(*keys, content=None):
        with ThreadPoolExecutor(4) as pool:
            list(
                pool.map(
                    lambda key: objects.put(key, key.encode() if content is None else content), keys
                )
            )

    return put_each


def test_objects_are_read_as_a_folder_would_be(consumer, s3, prefix, put, tmp_path):
    odd = "Zürich [1890] #2 + 100%/page? 1"
    put("a.jpg", "a.txt", "box/b.xml", "box/Thumbs.db", ".trash/c.jpg", f"{odd}.tif")
    open_object_store(f"{prefix}-next", s3.endpoint).put("neighbour.jpg", b"x")
    (tmp_path / "a.txt").write_text("Quay")
    arrivals = consumer.read(f"{prefix}/", s3_endpoint=s3.endpoint, truth=tmp_path)
    assert [(each.name, each.path.read_text(), each.truth) for each in arrivals] == [
        ("a", "a.jpg", tmp_path / "a.txt"),
        (odd, f"{odd}.tif", None),
        ("box/b", "box/b.xml", None),
    ]
    assert arrivals[0].path.with_suffix(".txt").read_text() == "a.txt"
    for arrival in arrivals:
        discard(arrival, consumer.scratch)
    assert list(consumer.scratch.iterdir()) == []


def test_a_package_is_downloaded_whole_as_one_arrival(consumer, s3, prefix, put):
    put("issue/scans/1.tif", "issue/ocr/1.txt", "issue/scans/2.tif", "loose.jpg")
    pages = ["scans/1.tif", "ocr/1.txt"], ["scans/2.tif", "ocr/missing.txt"]
    put("issue/0002647.xml", content=mets_of(*pages))
    package, loose = consumer.read(prefix, s3_endpoint=s3.endpoint)
    items = items_of(package)
    assert [item.name for item in items] == ["issue/ocr/1", "issue/scans/2"]
    assert items[0].facsimile.file_name == "1.tif"
    discard(package, consumer.scratch)
    assert list(consumer.scratch.iterdir()) == [loose.path.parent]


def test_a_listing_of_several_pages_is_whole_and_downloads_are_lazy(consumer, s3, prefix, put):
    put(*(f"{number:04d}.txt" for number in range(1005)), content=b"")
    feed = consumer.open(prefix, s3_endpoint=s3.endpoint, seen=lambda key, _: key < f"{prefix}/1")
    assert next(feed).name == "1000"
    assert len(list(consumer.scratch.iterdir())) == 1
    assert names(feed) == ["1001", "1002", "1003", "1004"]


def test_a_watch_brings_new_and_changed_objects_and_a_restart_none(consumer, s3, prefix, put):
    put("a.jpg", "b.jpg")
    feed = consumer.open(prefix, watch=True, s3_endpoint=s3.endpoint)
    assert names(until_settled(feed)) == ["a", "b"]
    put("0.jpg", "b.jpg", content=b"other")
    assert names(until_settled(feed)) == ["0", "b"]
    assert consumer.read(prefix, s3_endpoint=s3.endpoint) == []


def test_an_oversized_object_fails_alone(consumer, s3, prefix, put, monkeypatch):
    monkeypatch.setattr(bucket, "MAX_FILE_BYTES", 6)
    put("a.jpg", "large.jpg", "z.jpg")
    arrivals = consumer.read(prefix, s3_endpoint=s3.endpoint)
    assert ["over the limit" in each.error for each in arrivals] == [False, True, False]


@pytest.mark.parametrize("watch", [False, True])
def test_a_wrong_bucket_or_key_is_named(consumer, s3, prefix, monkeypatch, watch):
    with pytest.raises(WrongCall, match="does not exist"):
        next(consumer.open("s3://typo/scans", watch, s3_endpoint=s3.endpoint))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(WrongCall, match="AWS_SECRET_ACCESS_KEY"):
        next(consumer.open(prefix, watch, s3_endpoint=s3.endpoint))


def test_a_watch_outlasts_an_outage_in_mid_look(consumer, s3, prefix, put):
    put("a.jpg", "b.jpg", "c.jpg")
    feed = consumer.open(prefix, watch=True, s3_endpoint=s3.endpoint)
    assert next(filter(None, feed)).name == "a"
    s3.kill()
    try:
        assert one_look(feed) == []
        with pytest.raises(TryLater, match="Cannot read"):
            consumer.read(prefix, s3_endpoint=s3.endpoint)
    finally:
        s3.start()
    assert names(until_settled(feed)) == ["b", "c"]
