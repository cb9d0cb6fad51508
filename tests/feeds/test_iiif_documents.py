import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.errors import BadItem
from foxing.ingest.feeds.presentation import read_contents


def pages_of(*canvases):
    manifest = {"type": "Manifest", "items": list(canvases)}
    return [(page.number, page.urls) for page in read_contents(json.dumps(manifest).encode()).pages]


def canvas(*bodies, motivation="painting"):
    return {"items": [{"items": [{"motivation": motivation, "body": body} for body in bodies]}]}


def image(address, **more):
    return {"type": "Image", "id": address, **more}


@pytest.mark.parametrize(
    ("sample", "pages", "first_image"),
    [
        ("v2-goettingen-manifest", 69, "3216958:00000001/full/full/0/default.jpg"),
        ("v2-nlw-manifest", 12, "/image/2373815/full/full/0/default.jpg"),
        ("v3-book", 5, "bpt6k1526005v_f18/full/max/0/default.jpg"),
        ("v3-wellcome", 10, "b28857021_0001.jp2/full/full/0/default.jpg"),
    ],
)
def test_libraries_manifests_give_every_page_at_full_size(
    corpora, consumer, site, sample, pages, first_image
):
    text = (corpora / f"formats/iiif/{sample}.json").read_text()
    site.answers["/book"] = json.loads(re.sub("https?://", f"{site.url}/", text))
    site.default = b"scan"
    arrivals = consumer.read(f"{site.url}/book", allowed_hosts=[site.host])
    assert [each.name[-4:] for each in arrivals if each.path] == [
        f"{number:04d}" for number in range(1, pages + 1)
    ]
    assert site.requests[1].endswith(first_image)
    assert len(set(site.requests)) == pages + 1


@pytest.mark.parametrize(
    ("sample", "members"), [("v2-nls-collection", 20), ("v3-wellcome-collection", 4)]
)
def test_libraries_collections_give_every_member(corpora, sample, members):
    contents = read_contents((corpora / f"formats/iiif/{sample}.json").read_bytes())
    assert len(set(contents.members)) == members


def test_choices_parts_and_missing_images_keep_the_canvases_numbers():
    service = [{"id": "auth", "type": "AuthProbeService2"}, {"id": "s/", "type": "ImageService3"}]
    turned = {"type": "ImageApiSelector", "region": "0,0,9,9", "rotation": "90"}
    assert pages_of(
        canvas({"type": "Choice", "items": [image("natural"), image("x-ray")]}),
        canvas(image("logo"), motivation="commenting"),
        canvas(image("left"), image("right")),
        canvas({"type": "Sound", "id": "talk"}),
        canvas({"source": image("small", service=service), "selector": turned}),
    ) == [
        ("0001", ("natural",)),
        ("0002", ()),
        ("0003", ("left",)),
        ("0003-2", ("right",)),
        ("0004", ()),
        ("0005", ("s/0,0,9,9/max/90/default.jpg", "small")),
    ]


def test_a_byte_order_mark_is_no_trouble():
    data = json.dumps({"@type": "sc:Collection", "members": [{"@id": "a"}]}).encode("utf-8-sig")
    assert read_contents(data).members == ["a"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>A viewer</html>", "not JSON"),
        (b"\xff\x00\xfe", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"type": "ImageService3"}', "neither"),
        (b'{"type": "Manifest", "items": []}', "no pages"),
    ],
    ids=["html", "binary", "nested", "other", "empty"],
)
def test_what_is_no_manifest_is_named(data, message):
    with pytest.raises(BadItem, match=message):
        read_contents(data)


KEYS = st.sampled_from(
    "id @id type items body service sequences canvases images resource source selector next".split()  # noqa: SIM905
)
LEAVES = st.sampled_from(
    [None, 1, True, "", "x", "\ud800", "Choice", "Collection", "ImageService9"]
)
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(st.sampled_from(["Manifest", "Collection"]), JSON)
def test_any_shape_is_read_without_a_crash(kind, odd):
    document = {"type": kind, "next": odd, "items": [odd, canvas(odd), canvas(image("last"))]}
    contents = read_contents(json.dumps(document).encode())
    assert kind == "Collection" or contents.pages[-1].urls == ("last",)
    assert "\ud800" not in contents.members
