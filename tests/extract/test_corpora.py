import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.formats.corpus import read_annotated, read_table
from foxing.document.tags import chunks_of, scheme_of, tags_of
from foxing.errors import BadItem

HIPE_HEAD = "TOKEN\tNE-COARSE-LIT\tNEL-LIT\tMISC\n# hipe2022:document_id = a\n"
LAYOUTS = {
    "two columns": "Anne B-PER\nReid I-PER\nof O\nLeith B-LOC\n",
    "IOB1": "Anne I-PER\nReid I-PER\nof O\nLeith I-LOC\n",
    "IOBES": "Anne\tB-PER\nReid\tE-PER\nof\tO\nLeith\tS-LOC\n",
    "CoNLL-2003": "-DOCSTART- -X- -X- O\n\nAnne NNP B-NP B-PER\nReid NNP I-NP I-PER\n"
    "of IN O O\nLeith NNP B-NP B-LOC\n",
    "numbered": "# text = Anne\n1\tAnne\tB-PER\t-\n2\tReid\tI-PER\t-\n"
    "3\tof\tO\t-\n4\tLeith\tB-LOC\t-\n",
    "Windows": "Anne B-PER\r\nReid I-PER\r\nof O\r\nLeith B-LOC\r\n",
    "HIPE": HIPE_HEAD + "Anne\tB-pers\t_\t_\nReid\tI-pers\t_\t_\nof\tO\t_\t_\nLeith\tB-loc\t_\t_\n",
}


def saved(tmp_path, content, name="corpus.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def mentions(path):
    return [(each.text, each.type) for doc in read_annotated(path) for each in doc.entities]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_alike_and_is_written_back_as_it_was(tmp_path, layout):
    path = saved(tmp_path, LAYOUTS[layout])
    assert mentions(path) == [("Anne Reid", "PER"), ("Leith", "LOC")]
    table = read_table(path)
    own = [article.document().entities for article in table.articles]
    assert table.with_entities(own) == LAYOUTS[layout]


def test_gzip_and_a_byte_order_mark_change_nothing(tmp_path):
    packed = gzip.compress(LAYOUTS["two columns"].encode("utf-8-sig"))
    assert mentions(saved(tmp_path, packed, "corpus.GZ")) == [
        ("Anne Reid", "PER"),
        ("Leith", "LOC"),
    ]


@pytest.mark.parametrize(
    "content", ['" O\n# O\nQuay B-LOC\n', HIPE_HEAD + '"\tO\t_\t_\n#\tO\t_\t_\nQuay\tB-loc\t_\t_\n']
)
def test_a_quote_and_a_hash_are_one_token_each(tmp_path, content):
    assert [each.text for each in read_table(saved(tmp_path, content)).tokens()] == [
        '"',
        "#",
        "Quay",
    ]


def test_a_sentence_boundary_does_not_cut_an_entity(tmp_path):
    content = (
        HIPE_HEAD + "St\tB-loc\t_\tNoSpaceAfter\n.\tI-loc\t_\tEndOfSentence\n\nKilda\tI-loc\t_\t_\n"
    )
    assert mentions(saved(tmp_path, content)) == [("St. Kilda", "LOC")]


def test_a_ragged_row_is_refused_with_its_line(tmp_path):
    with pytest.raises(BadItem, match="line 3 has 2 columns"):
        read_table(saved(tmp_path, "a X O\nb X O\nc O\n"))


def test_real_corpora_of_each_kind_are_read(corpora):
    for pattern in (
        "europeana/*sbb*",
        "wikineural/nl*",
        "uner*/*dev*",
        "wikigold/*.txt",
        "pec-tei/0617*",
    ):
        (path,) = (corpora / "entities").glob(pattern)
        assert {"PER", "LOC"} <= {kind for _, kind in mentions(path)}


@given(
    st.lists(st.sampled_from(["O", "B-A", "I-A", "I-B", "S-B", "E-A"])),
    st.sampled_from(["IOB1", "IOB2", "IOBES"]),
)
def test_any_scheme_spells_the_same_mentions(tags, scheme):
    chunks = list(chunks_of(tags))
    written = tags_of(chunks, len(tags), scheme)
    assert list(chunks_of(written)) == chunks
    assert list(chunks_of(tags_of(chunks, len(tags), scheme_of(written)))) == chunks


LINKED = {
    "HIPE": HIPE_HEAD + "# hipe2022:date = 1848-03-00\n"
    "Anne\tB-pers\tNIL\t_\nof\tO\t_\t_\nNew\tB-loc\tQ60|Q1384\t_\nYork\tI-loc\tQ60|Q1384\t_\n",
    "CoNLL": "Anne B-PER NIL\nof O _\nNew B-LOC Q60|Q1384\nYork I-LOC Q60|Q1384\nis O _\nso O _\n"
    "far O _\n",
}


@pytest.mark.parametrize("layout", LINKED)
def test_links_are_read_and_written_back(tmp_path, layout):
    table = read_table(saved(tmp_path, LINKED[layout]))
    document = table.articles[0].document()
    links = [[link.id for link in entity.links] for entity in document.entities]
    assert links == [["NIL"], ["Q60", "Q1384"]]
    assert document.date == ("1848-03" if layout == "HIPE" else "")
    assert table.with_entities([document.entities]) == LINKED[layout]
    assert "Q60" not in table.with_entities([[]])


def test_a_file_with_no_column_of_links_gets_one(tmp_path):
    table = read_table(saved(tmp_path, LAYOUTS["two columns"]))
    entities = table.articles[0].document().entities
    entities[1].links.add(id="Q1")
    assert table.with_entities([entities]) == "Anne B-PER _\nReid I-PER _\nof O _\nLeith B-LOC Q1\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [("{},{}", "CSV"), ("{};{};_", "CSV"), ('"{}"\t"{}"', "CSV"), ("{1}\t{0}", "tokens first")],
)
def test_tags_that_cannot_be_reached_are_not_taken_for_tokens(tmp_path, row, cause):
    rows = [row.format(*each) for each in (("To", "O"), ("Leith", "B-LOC"), (".", "O"))]
    with pytest.raises(BadItem, match=cause):
        read_table(saved(tmp_path, "\n".join(rows)))


@pytest.mark.parametrize(
    ("header", "end"),
    [("token \tne-coarse-lit \tmisc", ""), ("TOKEN\tNE-COARSE-LIT\tMISC\tNOTE", "\tseen\t")],
)
def test_hipe_columns_are_known_by_their_names(tmp_path, header, end):
    content = f"{header}\nLeith\tB-loc\tNoSpaceAfter{end}\n.\tO\t_{end}\n"
    (document,) = read_annotated(saved(tmp_path, content))
    assert (document.text, document.entities[0].type) == ("Leith.", "LOC")
