import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foxing.align.aligner import align
from foxing.document.blobs import blob_of_bytes
from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats.mentions import add_entities
from foxing.ingest.arrival import Arrival
from foxing.ingest.discovery import items_of
from foxing.ingest.feeds.presentation import read_contents
from foxing.report.formats import FORMATS
from foxing.v1.document_pb2 import Box, Document
from foxing.v1.item_pb2 import Item, Provenance, Scan, SourceFile
from tests.support.samples import alto, alto_block, corners, lines_of, read
from tests.support.scripted import write_page

MAKER = Provenance(stage="recognize", component="default", model="small", seed=7)

sides = st.integers(1, 900)
boxes = st.builds(lambda x, y, w, h: Box(left=x, top=y, right=x + w, bottom=y + h), *[sides] * 4)
spellings = st.text("abZé港𝔄¬<&\"'-=;{", min_size=1, max_size=6)
words = st.builds(
    WordText, spellings, boxes, st.none() | st.floats(0, 1), st.just(""), st.just(True)
)
regions = st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=3)


@st.composite
def documents(draw):
    builder = DocumentBuilder()
    for page in draw(st.lists(st.lists(regions, min_size=1, max_size=2), min_size=1, max_size=2)):
        builder.add_page(2000, 2000)
        for region in page:
            builder.add_region()
            for line in region:
                builder.add_line(line)
    document = builder.build()
    mentions = []
    for region in document.regions:
        own = [word for line in region.lines for word in line.words]
        first, last = sorted(draw(st.tuples(*[st.integers(0, len(own) - 1)] * 2)))
        mentions.append((own[first].start, own[last].end, draw(st.sampled_from(["PER", "SHIP"]))))
    add_entities(document, mentions[::2])
    return document


def written(kind, document, **fields):
    return FORMATS[kind].render(Item(name="quay", document=document, provenance=[MAKER], **fields))


def outline(document, with_words):
    return [
        (region.page, corners(line.box), [corners(w.box) for w in line.words if with_words])
        for region in document.regions
        for line in region.lines
    ]


def spans(document):
    return [(entity.start, entity.end, entity.type) for entity in document.entities]


@pytest.mark.parametrize("kind", ["alto", "page", "hocr", "tei"])
@given(document=documents())
def test_writing_then_reading_keeps_text_order_boxes_and_entities(kind, document):
    again = read(written(kind, document))
    assert again.text == document.text
    assert outline(again, kind != "tei") == outline(document, kind != "tei")
    assert kind == "hocr" or spans(again) == spans(document)


@given(document=documents())
def test_alto_and_page_are_valid(schemas, document):
    for kind, schema in schemas.items():
        schema.assertValid(etree.fromstring(written(kind, document)))


@pytest.mark.parametrize("kind", ["alto", "page"])
@pytest.mark.parametrize("text", ["", "low tide\n\n  har-\nbour\x0cnext \x01 page"])
def test_plain_text_gives_valid_files_too(schemas, kind, text):
    data = written(kind, Document(text=text))
    schemas[kind].assertValid(etree.fromstring(data))
    assert read(data).text.split() == text.replace("\x01", "\ufffd").split()


@pytest.mark.parametrize("kind", ["alto", "page", "hocr", "tei"])
def test_each_file_says_what_made_it(kind):
    assert b"model=small; seed=7" in written(kind, Document(text="quay"))


def test_alto_marks_a_split_word_so_that_it_can_be_searched():
    root = etree.fromstring(written("alto", Document(text="Rotter-\ndam")))
    found = [(s.get("CONTENT"), s.get("SUBS_CONTENT")) for s in root.iter("{*}String")]
    assert found == [("Rotter", "Rotterdam"), ("dam", "Rotterdam")]


def enriched(data, mentions):
    document = read(data)
    add_entities(document, mentions)
    return written("alto", document, source=SourceFile(file_name="a.xml", blob=blob_of_bytes(data)))


def contents(root):
    return [
        (etree.QName(e).localname, (e.text or "").strip(), dict(e.attrib) | {"TAGREFS": None})
        for e in root.iterdescendants("{*}*")
    ]


def test_a_librarys_own_alto_keeps_all_that_was_in_it(corpora, schemas):
    for path in [*corpora.glob("formats/alto/*"), *corpora.glob("formats/mets/*/*_0001.xml")]:
        original = path.read_bytes()
        first = read(original).text.split()[0]
        data = enriched(original, [(0, len(first), "PER")])
        root = etree.fromstring(data)
        schemas["alto"].assertValid(root)
        remaining = iter(contents(root))
        assert all(element in remaining for element in contents(etree.fromstring(original)))
        assert spans(read(data)) == [(0, len(first), "PER")]


def test_enriching_twice_keeps_comments_and_adds_no_entity_twice(schemas):
    original = "<!-- shelf 4 -->" + alto(alto_block("to Leith,", name="entity1"), version=2)
    twice = enriched(enriched(original.encode(), [(3, 8, "LOC")]), [(0, 2, "ORG")])
    schemas["alto"].assertValid(etree.fromstring(twice))
    assert b"<!-- shelf 4 -->" in twice
    assert spans(read(twice)) == [(0, 2, "ORG"), (3, 8, "LOC")]


def test_no_cell_of_a_csv_file_is_a_formula():
    data = written("csv", Document(text='=1+1\n@SUM(A1);+2\n-3 "tons"\nZürich'))
    assert data.startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert [row["text"] for row in rows] == ["'=1+1", "'@SUM(A1);+2", '\'-3 "tons"', "Zürich"]


@given(document=documents())
def test_an_annotation_page_places_each_line_and_entity(document):
    items = json.loads(written("iiif", document))["items"]
    lines = [item for item in items if item["motivation"] == "supplementing"]
    assert "\n".join(item["body"]["value"] for item in lines) == document.text
    left, top, right, bottom = corners(lines_of(document)[0].box)
    assert lines[0]["target"] == f"quay/canvas/1#xywh={left},{top},{right - left},{bottom - top}"
    assert len({item["id"] for item in items}) == len(lines) + len(document.entities)


def test_annotations_target_the_canvas_that_the_scan_came_from(tmp_path):
    builder = DocumentBuilder()
    builder.add_line("quay", Box(left=10, top=20, right=40, bottom=30))
    canvas = {"id": "https://example.org/c/1", "width": 2000, "images": [{"resource": "1.png"}]}
    [page] = read_contents(json.dumps({"type": "Manifest", "items": [canvas]}).encode()).pages
    [item] = items_of(Arrival("1", write_page(tmp_path / "1.png"), "", canvas=page.canvas))
    source = item.source
    [line] = json.loads(written("iiif", builder.build(), source=source, scan=Scan(width=1000)))[
        "items"
    ]
    assert line["target"] == "https://example.org/c/1#xywh=20,40,60,20"


def test_the_icdar_form_pads_both_sides_to_one_length():
    data = written("icdar", Document(), alignment=align("modern\nquay", "modem\nquays"))
    assert data.decode().splitlines() == [
        "[OCR_toInput] modem quays",
        "[OCR_aligned] modem@ quays",
        "[ GS_aligned] modern quay@",
    ]
