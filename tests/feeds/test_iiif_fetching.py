import dataclasses
import email.utils
import gzip
import time

import pytest

from foxing.errors import TryLater, WrongCall
from foxing.ingest.feeds import discard, iiif
from tests.support.feeding import QUICK, Site, names, one_look


def in_turn(*answers):
    return iter(answers).__next__


def contents(arrivals):
    return [each.path.read_bytes() if each.path else None for each in arrivals]


def test_pages_are_fetched_in_order_only_when_asked_for(consumer, site):
    feed = consumer.open(
        site.book("almanac", [b"one", (200, {"Content-Type": "image/tiff"}, b"2")])
    )
    first = next(feed)
    assert site.requests == ["/almanac/manifest.json", "/almanac/1.jpg"]
    [second] = feed
    assert (first.name[:8], first.name[-5:], second.name[-5:]) == ("almanac-", "/0001", "/0002")
    assert (first.path.read_bytes(), second.path.suffix) == (b"one", ".tiff")
    discard(first, consumer.scratch)
    assert list(consumer.scratch.iterdir()) == [second.path.parent]


def test_a_second_run_fetches_only_what_failed(consumer, site):
    url = site.book("a", [b"one", in_turn((404, {}, b""), b"two"), b"three"])
    assert ["404 Not Found" in each.error for each in consumer.read(url)] == [False, True, False]
    assert len(list(consumer.scratch.iterdir())) == 2
    site.requests.clear()
    assert contents(consumer.read(url)) == [b"two"]
    assert site.requests == ["/a/manifest.json", "/a/2.jpg"]


def test_a_watch_reports_a_failure_once_and_brings_new_books(consumer, site):
    first = site.book("a", [(404, {}, b"")])
    feed = consumer.open(site.collection("all", [first]), watch=True)
    assert contents(one_look(feed)) == [None]
    assert one_look(feed) == []
    site.answers["/all"] = 503, {}, b""
    assert one_look(feed) == []
    site.collection("all", [site.book("a", [b"mended"]), site.book("b", [b"new"])])
    assert contents(one_look(feed)) == [b"mended", b"new"]


def test_collections_nest_and_cycles_and_bad_members_do_no_harm(consumer, site):
    a, b = site.book("x/book", [b"a"]), site.book("y/book", [b"b"])
    inner = site.collection("inner", [f"{site.url}/outer", a, f"{site.url}/gone", b])
    arrivals = consumer.read(site.collection("outer", [inner, inner]))
    assert contents(arrivals) == [b"a", None, b"b"]
    assert len(set(names(arrivals))) == 3
    assert len(site.requests) == len(set(site.requests))


def test_a_collection_in_many_parts_is_followed_to_its_end(consumer, site):
    site.answers["/top"] = {"@type": "sc:Collection", "first": f"{site.url}/0"}
    for part in range(20):
        site.answers[f"/{part}"] = {
            "@type": "sc:Collection",
            "manifests": [{"@id": site.book(f"b{part}", [bytes([part])])}],
            "next": f"{site.url}/{(part + 1) % 20}",
        }
    assert contents(consumer.read(f"{site.url}/top")) == [bytes([part]) for part in range(20)]


def test_nesting_is_limited(consumer, site):
    for depth in range(50):
        site.collection(depth, [f"{site.url}/{depth + 1}"])
    [arrival] = consumer.read(f"{site.url}/0")
    assert "collections deep" in arrival.error


def test_a_refused_size_falls_back_on_the_next(consumer, site):
    service = {"@id": f"{site.url}/s", "profile": "http://iiif.io/api/image/2/level1.json"}
    canvas = {"images": [{"resource": {"@id": f"{site.url}/small", "service": service}}]}
    site.answers["/m"] = {"@type": "sc:Manifest", "sequences": [{"canvases": [canvas]}]}
    site.answers |= {"/s/full/max/0/default.jpg": b"large", "/small": b"small"}
    assert contents(consumer.read(f"{site.url}/m")) == [b"large"]


def test_a_login_page_is_not_taken_for_a_scan(consumer, site):
    [arrival] = consumer.read(site.book("a", [(200, {"Content-Type": "text/html"}, b"<p>")]))
    assert "not an image" in arrival.error


def test_errors_cut_downloads_and_silence_are_retried(consumer, site):
    answers = iter([(503, {}, b""), (200, {"Content-Length": 99}, b"cut off here"), None, b"whole"])
    url = site.book("a", [lambda: next(answers) or time.sleep(2) or b"late"])
    pace = dataclasses.replace(QUICK, timeout_seconds=1)
    assert contents(consumer.read(url, pace=pace)) == [b"whole"]


def test_retries_are_bounded_and_a_server_that_is_down_is_left_alone(consumer, site):
    arrivals = consumer.read(site.book("a", [(502, {}, b"")] * 50))
    assert contents(arrivals) == [None] * 50
    assert "502 Bad Gateway" in arrivals[0].error
    assert len(site.requests) == 1 + 5 * 4


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(consumer, site, as_date):
    def busy():
        site.answers["/a/1.jpg"] = b"one"
        wait = email.utils.formatdate(time.time() + 2, usegmt=True) if as_date else 1
        return 429, {"Retry-After": wait}, b""

    assert contents(consumer.read(site.book("a", [busy]))) == [b"one"]
    assert site.times[2] - site.times[1] >= 0.95


def test_a_very_long_retry_after_is_obeyed_without_waiting(consumer, site):
    arrivals = consumer.read(site.book("a", [(429, {"Retry-After": 86400}, b""), b"two"]))
    assert (contents(arrivals), len(site.requests)) == ([None, None], 2)


def test_requests_keep_to_the_rate(consumer, site):
    url, started = site.book("a", [b"x"] * 5), time.monotonic()
    consumer.read(url, pace=dataclasses.replace(QUICK, requests_per_second=10))
    assert site.times[-1] - started >= 0.5


def test_stopping_cuts_a_wait_short(consumer, site):
    url = site.book("a", [lambda: consumer.stop.set() or (429, {"Retry-After": 800}, b"")])
    assert consumer.read(url) == []
    assert list(consumer.scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("headers", "body", "message"),
    [
        ({}, bytes(2 << 20), "larger than"),
        ({"Content-Encoding": "gzip"}, gzip.compress(bytes(2 << 20)), "larger than"),
        ({"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(b"x")), "compression"),
    ],
    ids=["plain", "packed", "packed twice"],
)
def test_size_is_limited_however_it_is_packed(consumer, site, monkeypatch, headers, body, message):
    monkeypatch.setattr(iiif, "MAX_FILE_BYTES", 1 << 20)
    large, small = consumer.read(site.book("a", [(200, headers, body), b"small"]))
    assert (message in large.error, small.error) == (True, "")


def test_the_allow_list_holds_for_members_images_and_redirects(consumer, site):
    with Site() as other:
        elsewhere = other.book("b", [b"outside"])
        moved = (302, {"Location": f"{other.url}/b/1.jpg"}, b"")
        book = site.book("a", [moved, (301, {"Location": "3.jpg"}, b""), b"inside"])
        site.answers["/copy"] = other.answers["/b/manifest.json"]
        url = site.collection("all", [book, elsewhere, f"{site.url}/copy"])

        arrivals = consumer.read(url, allowed_hosts=[site.host])
        assert contents(arrivals) == [None, b"inside", b"inside", None, None]
        assert all("--allowed-hosts" in each.error for each in arrivals if not each.path)
        for allowed in ([], [site.host]):
            with pytest.raises(WrongCall, match="--allowed-hosts"):
                consumer.read(elsewhere, allowed_hosts=allowed)
        assert other.requests == []
        assert contents(consumer.read(url, allowed_hosts=["127.0.0.1"])) == [b"outside"] * 3


def test_addresses_that_are_not_the_web_fail_alone(consumer, site, tmp_path):
    (tmp_path / "own.jpg").write_bytes(b"local")
    local = (tmp_path / "own.jpg").as_uri()
    loop = (302, {"Location": "2.jpg"}, b"")
    book = site.book("a", [(302, {"Location": local}, b""), loop, b"fine"])
    odd = [local, "no-scheme", "http://", "http://127.0.0.1:port/", f"{site.url}/\0"]
    url = site.collection("all", [*odd, book])
    assert contents(consumer.read(url, allowed_hosts=[site.host])) == [None] * 7 + [b"fine"]


def test_a_wrong_address_is_a_wrong_call_and_shows_no_password(consumer, site):
    with pytest.raises(WrongCall, match="404"):
        consumer.read(f"{site.url}/typo")
    with pytest.raises(WrongCall, match="user or password") as refusal:
        consumer.read(f"http://reader:hunter2@{site.host}/book")
    assert "hunter2" not in str(refusal.value)
    site.default = 503, {}, b""
    with pytest.raises(TryLater, match="503"):
        consumer.read(f"{site.url}/book")


def test_a_page_has_the_date_of_its_canvas_its_manifest_or_its_place_in_a_collection(
    consumer, site
):
    dated, undated = site.book("a", [b"1", b"2"]), site.book("b", [b"3"])
    site.answers["/a/manifest.json"]["navDate"] = "1824-02-17T00:00:00Z"
    site.answers["/a/manifest.json"]["items"][0]["navDate"] = "1824-02-16T00:00:00+01:00"
    url = site.collection("all", [dated, undated])
    for member in site.answers["/all"]["items"]:
        member["navDate"] = "1900-01-02T00:00:00Z"
    assert [each.date for each in consumer.read(url)] == ["1824-02-16", "1824-02-17", "1900-01-02"]


@pytest.mark.parametrize(("region", "whole"), [("0,0,20,30", True), ("5,5,10,10", False)])
def test_an_image_on_part_of_a_canvas_does_not_stand_for_it(consumer, site, region, whole):
    url = site.book("a", [b"1"])
    [canvas] = site.answers["/a/manifest.json"]["items"]
    canvas |= {"id": "c", "width": 20, "height": 30}
    canvas["items"][0]["items"][0]["target"] = f"c#xywh={region}"
    assert [each.canvas is not None for each in consumer.read(url)] == [whole]
