import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from foxing.document.blobs import blob_of_bytes
from foxing.document.formats.mentions import Mention, add_entities, uri_of
from foxing.v1.document_pb2 import Document, Link
from foxing.v1.item_pb2 import SourceFile
from tests.formats.test_writing_files import written
from tests.support.samples import alto, alto_block, read

LEITH = Link(id="Q1018144", label="Leith", uri="http://www.wikidata.org/entity/Q1018144")
OTHER = Link(id="Q7", uri="http://www.wikidata.org/entity/Q7")

odd = st.text('aé1:;/#%[]{}\\<&" ', max_size=8)
links = st.just(LEITH) | st.builds(
    Link,
    id=st.just("NIL") | odd.map("x{}x".format),
    label=odd,
    uri=st.tuples(st.sampled_from(["", "urn:", "https://", "https://example.org/"]), odd).map(
        "".join
    ),
)


def linked(link, document=None):
    document = document or Document(text="to Leith")
    document.ClearField("entities")
    add_entities(document, [Mention(3, 8, "LOC", link)])
    return document


def answers(data):
    return [[link.id for link in entity.links] for entity in read(data).entities]


def into(original, document, **fields):
    source = SourceFile(file_name="a.xml", blob=blob_of_bytes(original.encode()))
    return written("alto", document, source=source, **fields)


@pytest.mark.parametrize("kind", ["alto", "page", "tei"])
@given(link=links)
def test_a_link_is_read_back(kind, link):
    [entity] = read(written(kind, linked(link))).entities
    assert [(each.id, each.uri) for each in entity.links] == [(link.id, uri_of(link))]


@given(link=links)
def test_files_with_any_link_are_valid(schemas, link):
    original = alto(alto_block("to Leith"), version=2)
    schemas["alto"].assertValid(etree.fromstring(into(original, linked(link, read(original)))))
    document = linked(link, Document(text="to Leith", date="1824"))
    for kind, schema in schemas.items():
        schema.assertValid(etree.fromstring(written(kind, document, estimated_cer=1.5)))


def test_each_format_has_the_link_where_its_readers_look():
    def first(kind, path):
        return etree.fromstring(written(kind, linked(LEITH))).find(path).attrib

    assert first("alto", ".//{*}NamedEntityTag")["URI"] == LEITH.uri
    assert first("tei", ".//{*}placeName") == {"key": LEITH.id, "ref": LEITH.uri}
    assert "wikiData:Q1018144;" in first("page", ".//{*}TextLine")["custom"]
    assert first("hocr", ".//*[@data-type='LOC']")["data-uri"] == LEITH.uri
    bodies = json.loads(written("iiif", linked(LEITH)))["items"][-1]["body"]
    assert {"type": "SpecificResource", "source": LEITH.uri, "purpose": "identifying"} in bodies
    assert b"identifying" not in written("iiif", linked(Link(id="NIL")))


def test_a_csv_file_has_links_and_a_row_for_each_argument():
    document = linked(LEITH)
    place = {"role": "location", "start": 3, "end": 8, "text": "Leith"}
    document.events.add(type="epidemic", arguments=[{"role": "disease", "value": "=x"}, place])
    _, entity, *event = csv.DictReader(io.StringIO(written("csv", document).decode("utf-8-sig")))
    assert (entity["link"], entity["link_uri"]) == (LEITH.id, LEITH.uri)
    assert [(row["event"], row["role"], row["value"], row["start"]) for row in event] == [
        ("1", "disease", "'=x", ""),
        ("1", "location", "", "3"),
    ]


def test_tei_follows_a_pointer_to_the_editions_own_list():
    entry = f'<place xml:id="l"><idno>https://example.org/1</idno><idno>{LEITH.uri}</idno></place>'
    names = '<placeName ref="#l"><settlement>Leith</settlement></placeName> <persName ref="#p">A'
    edition = f"<TEI><standOff>{entry}</standOff><text><p>{names}</persName></p></text></TEI>"
    assert answers(edition) == [[LEITH.id], ["#p"]]


def tagged(uri="", again=""):
    tags = f'<Tags><NamedEntityTag ID="t" TYPE="LOC" LABEL="Leith" {uri}/></Tags>'
    leith = '<String CONTENT="Leith" TAGREFS="t"/>'
    line = f'<String CONTENT="to"/>{leith}<String CONTENT="or"/>{again and leith}'
    return alto(alto_block(line), head=tags)


@pytest.mark.parametrize(
    ("original", "tags", "expected"),
    [
        (tagged(), 1, [[LEITH.id]]),
        (tagged(f'URI="{LEITH.uri}"'), 1, [[LEITH.id]]),
        (tagged(f'URI="{OTHER.uri}"'), 2, [[LEITH.id, OTHER.id]]),
        (tagged(again="yes"), 2, [[LEITH.id], []]),
    ],
    ids=["no link", "the same", "another", "a shared tag"],
)
def test_a_librarys_own_tag_gains_a_link_and_never_loses_one(schemas, original, tags, expected):
    data = into(original, linked(LEITH, read(original)))
    schemas["alto"].assertValid(etree.fromstring(data))
    assert (data.count(b"<NamedEntityTag"), answers(data)) == (tags, expected)


def test_alto_has_the_estimate_unless_the_library_gave_one():
    assert b'ACCURACY="96.5"' in written("alto", Document(text="quay"), estimated_cer=0.035)
    for page, expected in (("", b"96.5"), ('ACCURACY="80"', b"80")):
        original = alto(alto_block("quay"), page=page)
        assert b'ACCURACY="%s"' % expected in into(original, read(original), estimated_cer=0.035)


def test_a_page_that_was_read_again_has_its_new_text():
    old, quality = alto(alto_block("qnay")), {"reread": "REREAD_REPLACED"}
    assert read(into(old, Document(text="quay"), quality=quality)).text == "quay"


def corrected(text, changes):
    """`changes` are (start, end, new) on the text as it was read, in order."""
    document, done = Document(), 0
    for start, end, new in changes:
        document.text += text[done:start]
        at = len(document.text)
        document.corrections.add(start=at, end=at + len(new), original=text[start:end])
        document.text += new
        done = end
    document.text += text[done:]
    return document


@pytest.mark.parametrize(
    ("changes", "contents"),
    [
        ([(1, 2, "")], ["tbe", "", "toLeith", "Rotter", "darn"]),
        ([(0, 4, "the")], ["the", "", "toLeith", "Rotter", "darn"]),
        ([(4, 4, "n"), (7, 7, " ")], ["t", "ben", "to Leith", "Rotter", "darn"]),
        ([(13, 14, "P"), (23, 25, "m")], ["t", "be", "toLeith", "Potter", "dam"]),
    ],
)
def test_corrections_go_into_a_librarys_own_words(schemas, changes, contents):
    half = '<String CONTENT="{}" SUBS_TYPE="HypPart{}" SUBS_CONTENT="Rotterdarn"/>'.format
    lines = ("t be toLeith", half("Rotter", 1) + '<HYP CONTENT="-"/>', half("darn", 2))
    original = alto(alto_block(*lines, name="theirs"))
    document = corrected(read(original).text, changes)
    root = etree.fromstring(data := into(original, document))
    schemas["alto"].assertValid(root)
    strings = root.findall(".//{*}TextBlock[@ID='theirs']//{*}String")
    assert [string.get("CONTENT") for string in strings] == contents
    assert strings[-1].get("SUBS_CONTENT") == contents[-2] + contents[-1]
    as_read = [string.findtext("{*}ALTERNATIVE") or string.get("CONTENT") for string in strings]
    assert (as_read, read(data).text) == (["t", "be", "toLeith", "Rotter", "darn"], document.text)


@given(st.lists(st.integers(0, 14), unique=True), st.lists(st.text("ab -", max_size=3), min_size=8))
def test_any_corrections_reach_the_file(cuts, replacements):
    original = alto(alto_block("t be to", "Leith a"))
    cuts.sort()
    changes = zip(cuts[::2], cuts[1::2], replacements, strict=False)
    document = corrected(read(original).text, changes)
    assert read(into(original, document)).text.split() == document.text.split()
