"""Damaged files give a sound document or a `BadItem`, and whatever was read can be written."""

import contextlib
import copy
import io
import random
import zipfile

import pytest
from lxml import etree

from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats.mentions import Mention, add_entities
from foxing.document.formats.rows import parse_rows
from foxing.errors import BadItem
from foxing.report.formats import FORMATS
from foxing.v1.document_pb2 import Box, Link
from foxing.v1.item_pb2 import Item
from tests.formats.test_links_and_findings import into
from tests.formats.test_writing_files import written
from tests.ingest.test_dates import described, issued
from tests.ingest.test_packages import discover, make_package
from tests.support.samples import lines_of, read

ROUNDS = 150
VALUES = [
    "",
    " ",
    "0",
    "-1",
    "1e400",
    "nan",
    "9" * 40,
    "٣",
    "²",
    "1,5",
    "a b",
    "\n",
    "#",
    "\xad",
    "-",
]
BYTES = [b"<", b">", b'"', b"&", b"&shy;", b"\0", b"\xff", b"<!--", b"<?", b"\r", b";", b"\\ud800"]
ABBYY = (
    b'<document><page width="9" height="9"><block><par><line baseline="5" l="1" t="1" r="8" b="8">'
    b'<formatting><charParams l="1" t="1" r="4" b="8" charConfidence="9">a</charParams>'
    b"<charParams> </charParams></formatting></line></par></block></page></document>"
)


def sample(kind):
    builder = DocumentBuilder()
    builder.add_page(400, 200)
    for role, lines in (("heading", ["to Rotter-", "dam,"]), ("", ["by sea"])):
        builder.add_region(role=role)
        for text in lines:
            box = Box(left=1, top=2, right=30, bottom=40)
            line = builder.add_line([WordText(word, box, 0.5) for word in text.split()])
            line.baseline.add(x=1, y=30)
            line.baseline.add(x=30, y=31)
    document = builder.build()
    document.date = "1824-02-17"
    add_entities(document, [Mention(3, 14, "LOC", Link(id="r", uri="urn:r")), (16, 18, "SHIP")])
    return ABBYY if kind == "abbyy" else written(kind, document)


def rearranged(data, chance):
    """Still well-formed, with odd values and with elements where they do not belong."""
    root = etree.fromstring(data)
    for _ in range(chance.randint(1, 6)):
        elements = list(root.iter("{*}*"))
        one, other = chance.choices(elements, k=2)
        values = VALUES + [value for each in elements for value in each.values()][:20]
        match chance.randrange(7):
            case 0 | 1 if one.attrib:
                one.set(chance.choice(one.keys()), chance.choice(values))
            case 2 if one.attrib:
                del one.attrib[chance.choice(one.keys())]
            case 3 if one is not root:
                one.getparent().remove(one)
            case 4:
                one.insert(0, copy.deepcopy(other))
            case 5:
                one.insert(0, chance.choice([etree.Comment("c"), etree.PI("p")]))
            case _:
                one.text = chance.choice(VALUES)
    return etree.tostring(root)


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data = data[:at] + chance.choice(BYTES) + data[at + chance.randrange(4) :]
    return data


@pytest.mark.parametrize("kind", ["alto", "page", "hocr", "tei", "abbyy"])
def test_markup(kind):
    chance, clean, documents = random.Random(kind), sample(kind), 0
    for number in range(ROUNDS):
        data = (rearranged if number % 4 else damaged)(clean, chance)
        try:
            document = read(data)
        except BadItem:
            continue
        documents += 1
        text = document.text
        assert "\n".join(text[line.start : line.end] for line in lines_of(document)) == text, data
        assert all(0 <= each.start < each.end <= len(text) for each in document.entities), data
        for each in FORMATS.values():
            each.render(Item(name="quay", document=document))
        if kind == "alto":
            assert read(into(data.decode(), document)).text.split() == text.split(), data
    assert documents > ROUNDS / 2


def test_packages(tmp_path):
    logical = (
        '<structMap TYPE="LOGICAL"><div ID="x" TYPE="article"><fptr><area FILEID="alto/a.xml" '
        'BEGIN="head" END="body"/></fptr></div></structMap><structLink>'
        '<smLink xlink:from="x" xlink:to="x"/></structLink>'
    )
    path = make_package(tmp_path, more=described(issued("1824")) + logical) / "issue.xml"
    chance, clean = random.Random(0), path.read_bytes()
    for number in range(ROUNDS):
        path.write_bytes((rearranged if number % 4 else damaged)(clean, chance))
        items = discover(path, articles=bool(number % 2))
        assert items
        assert all(item.HasField("source") or item.failure.message for item in items)


def test_archives(tmp_path):
    with zipfile.ZipFile(clean := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a/1.txt", "low tide " * 9)
        packed.writestr("é.txt", "quay")
    chance = random.Random(0)
    for number in range(ROUNDS):
        data = bytearray(clean.getvalue())
        data[chance.randrange(len(data))] = chance.randrange(256)
        (tmp_path / "box.zip").write_bytes(data)
        items = discover(tmp_path / "box.zip", tmp_path / str(number))
        assert all(item.HasField("source") or "box.zip" in item.failure.message for item in items)


def test_tables():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        text = damaged(b'id;label\n1;"a;b"\n2;c\n', chance).decode("latin-1")
        with contextlib.suppress(BadItem):
            assert all(row.line > 1 and any(row.values()) for row in parse_rows(text, ["id"]))
