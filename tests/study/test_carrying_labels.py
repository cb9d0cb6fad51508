from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.api.study import counting
from foxing.api.study.corpus import limited, read_corpus
from foxing.api.study.export import export
from foxing.api.study.readings import clean_reading
from foxing.degrade.render.pages import Printer, Style
from foxing.document.formats.corpus import read_annotated
from foxing.document.formats.corpus.apf_writer import write_apf
from foxing.document.formats.corpus.noisy_table import write_noisy
from foxing.document.noisy import LOST
from foxing.document.spacing import respaced
from foxing.report.study.figures import Unit
from foxing.v1.document_pb2 import Document
from tests.study.readings import conll, corpus_of, read_as

PRINTER = Printer(Style(width=50))
WORDS = st.sampled_from(["the", "Leith", "New", "York", ",", ".", "(", "a-b", "Éa", "of"])
TAGS = st.sampled_from(["O", "O", "B-LOC", "I-LOC", "B-PER"])
SENTENCES = st.lists(st.tuples(WORDS, TAGS), min_size=1, max_size=12)
CORPORA = st.lists(SENTENCES, min_size=1, max_size=6).map(
    lambda sentences: "\n".join("".join(f"{w} {t}\n" for w, t in each) for each in sentences)
)
ERRORS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.text("ab .\n", max_size=4)))

HIPE = (
    "TOKEN\tNE-COARSE-LIT\tNE-FINE-COMP\tNEL-LIT\tNEL-METO\tMISC\n"
    "# hipe2022:document_id = one\n"
    "Mr\tB-pers\tB-comp.title\tQ1\t_\t_\n"
    "Lund\tI-pers\tB-comp.name\tQ1\t_\tNoSpaceAfter\n"
    ",\tO\tO\t_\t_\tEndOfLine\n"
    "of\tO\tO\t_\t_\t_\n"
    "Bergen\tB-loc\tO\tQ2\t_\tEndOfSentence\n"
)


def through_print(text, spoil=str):
    pages = list(PRINTER.pages(text.gold.text))
    outputs = (spoil(page.truth.text) for page in pages)
    return read_as(text, *outputs, breaks=[page.start for page in pages[1:]])


def exported(folder, pairs):
    export(pairs, folder / "out")
    return read_annotated(folder / "out" / "corpus")


@given(CORPORA)
def test_with_no_noise_nothing_changes(tmp_path_factory, content):
    [text] = corpus_of(tmp_path_factory.getbasetemp(), content)
    noisy = through_print(text).noisy
    assert list(noisy.tokens) == list(text.tokens)
    assert noisy.labelled(text.gold) == text.gold
    assert write_noisy(text.table, {0: noisy}) == content


@given(CORPORA, ERRORS)
def test_under_any_noise_mentions_stay_ordered_in_bounds_and_all_there(
    tmp_path_factory, content, errors
):
    def spoil(page):
        for share, length, instead in errors:
            at = round(share * len(page))
            page = page[:at] + instead + page[at + length :]
        return page

    folder = tmp_path_factory.getbasetemp()
    [text] = corpus_of(folder, content)
    reading = through_print(text, spoil)
    noisy, types = reading.noisy, [entity.type for entity in text.gold.entities]
    document = noisy.labelled(text.gold)
    bounds = [at for entity in document.entities for at in (entity.start, entity.end)]
    assert all(a <= b for a, b in pairwise([0, *bounds, len(document.text)]))
    assert all(document.text[each.start : each.end].strip() for each in document.entities)
    assert [entity.type for entity in document.entities] == types

    written = write_noisy(text.table, {0: noisy})
    words = "".join(line.split()[0] for line in written.splitlines() if line)
    assert words.replace(LOST, "") == "".join(noisy.text.split())
    if types:
        assert [each.type for each in corpus_of(folder, written)[0].gold.entities] == types
    counted = counting.count_entities(text, reading, Document(), {"LOC", "PER"}, links=False)
    assert sum(unit.fn for unit in counted["entities"].values()) == len(types)


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("from New Yo rk to Leith", "from New/B-LOC Yo/I-LOC rk/I-LOC to Leith/B-LOC"),
        ("from NewYork toLeith", "from NewYork/B-LOC toLeith/B-LOC"),
        ("from York to Lcith", "from York/B-LOC to Lcith/B-LOC"),
        ("from to Leith", f"from {LOST}/B-LOC to Leith/B-LOC"),
        ("from New YorktoLeith", f"from New/B-LOC YorktoLeith/I-LOC {LOST}/B-LOC"),
        ("from New York xx to Leith", "from New/B-LOC York/I-LOC xx to Leith/B-LOC"),
        ("", f"{LOST}/B-LOC {LOST}/B-LOC"),
    ],
)
def test_tokens_that_split_merge_or_vanish(tmp_path, read, expected):
    [text] = corpus_of(tmp_path, conll("from New/B-LOC York/I-LOC to Leith/B-LOC"))
    assert write_noisy(text.table, {0: read_as(text, read).noisy}) == conll(expected)


def test_only_the_white_space_that_printing_changed_is_put_back():
    source = "One , two three .\n\nFour five"
    assert respaced(source, "One, two\nthree.\nFour five") == source
    assert respaced(source, "One; twothree.\nFo ur five") == "One; twothree .\n\nFo ur five"


def test_hipe_keeps_its_links_flags_and_other_layers(tmp_path):
    [text] = corpus_of(tmp_path, HIPE, "hipe.tsv")
    assert write_noisy(text.table, {0: through_print(text).noisy}) == HIPE
    rows = write_noisy(text.table, {0: read_as(text, "Mr Lu nd,\nof Bergen ~").noisy})
    assert [row.split("\t") for row in rows.splitlines()[3:]] == [
        ["Lu", "I-pers", "B-comp.name", "Q1", "_", "_"],
        ["nd", "I-pers", "I-comp.name", "Q1", "_", "NoSpaceAfter"],
        [",", "O", "O", "_", "_", "EndOfLine"],
        ["of", "O", "O", "_", "_", "_"],
        ["Bergen", "B-loc", "O", "Q2", "_", "EndOfSentence"],
        ["~", "O", "O", "_", "_", "_"],
    ]


def test_numbered_tokens_are_numbered_anew(tmp_path):
    [text] = corpus_of(tmp_path, "0\tto\tO\n1\tLeith\tB-LOC\n2\tnow\tO\n")
    rows = write_noisy(text.table, {0: read_as(text, "to Le ith now").noisy})
    assert rows == "0\tto\tO\n1\tLe\tB-LOC\n2\tith\tI-LOC\n3\tnow\tO\n"


def test_tei_and_ace_come_back_in_their_own_formats(tmp_path):
    edition = (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>Then <persName>Lund</persName> '
        'saw the port of <placeName key="Q2">Bergen</placeName>.</p></body></text></TEI>'
    )
    [text] = corpus_of(tmp_path, edition, "letter.xml")
    [back] = exported(tmp_path, [(text, read_as(text, "Then saw the port of Bcrgen.").noisy)])
    found = [(each.type, each.text, [link.id for link in each.links]) for each in back.entities]
    assert found == [("PER", LOST, []), ("LOC", "Bcrgen", ["Q2"])]

    arguments = [
        {"role": "trigger", "start": 6, "end": 12},
        {"role": "place", "start": 13, "end": 18},
    ]
    story = Document(
        text="A & B raided Leith", events=[{"type": "War.Raid", "arguments": arguments}]
    )
    for name, content in zip(("a.sgm", "a.apf.xml"), write_apf("a", story), strict=True):
        (tmp_path / name).write_bytes(content)
    [text] = read_corpus(tmp_path / "a.apf.xml", None, as_events=False)
    [back] = exported(tmp_path, [(text, read_as(text, "A && B rai<ed Leith").noisy)])
    [event] = back.events
    assert [event.type, *(each.text for each in event.arguments)] == ["War.Raid", "rai<ed", "Leith"]


def test_a_destroyed_mention_is_a_miss_and_a_misread_one_can_be_found(tmp_path):
    [text] = corpus_of(tmp_path, HIPE, "hipe.tsv")
    reading = read_as(text, ",\nof Bcrgen")
    start = reading.noisy.text.index("Bcrgen")
    found = Document(entities=[{"start": start, "end": start + 6, "type": "LOC"}])
    found.entities[0].links.add(id="Q3")
    assert counting.count_entities(text, reading, found, {"PER", "LOC"}, links=True) == {
        "entities": {0: Unit(tp=1, fp=0, fn=1, damaged=2, mentions=2)},
        "links": {0: Unit(tp=0, fp=1, fn=2, damaged=2, mentions=2)},
    }


def test_triggers_are_counted_on_their_pages_and_a_failed_page_not_at_all(tmp_path):
    [text] = corpus_of(tmp_path, conll("it sank/B-EVENT and we swam/B-EVENT and ate/B-EVENT"))
    reading = read_as(text, "it", "and we swarn", None, breaks=[8, 20])
    start = reading.noisy.text.index("swarn")
    trigger = {"role": "trigger", "start": start, "end": start + 5}
    found = Document(events=[{"type": "EVENT", "arguments": [trigger]}])
    counted = counting.count_events(text, reading, found, by_trigger=True)["classification"]
    assert counted == {0: Unit(0, 0, 1, 1, 1), 1: Unit(1, 0, 0, 1, 1)}


def test_a_limit_ends_with_a_sentence(tmp_path):
    content = "\n".join([conll("to Leith/B-LOC we go .")] * 3)
    [text] = limited(iter(corpus_of(tmp_path, content)), 7, whole=False)
    assert (len(text.tokens), len(text.gold.entities)) == (10, 2)
    assert (
        write_noisy(text.table, {0: clean_reading(text).noisy}) == content[: content.rindex("\nto")]
    )


@pytest.mark.parametrize(
    "name",
    [
        "entities/hipe2022/hipe2020/en/HIPE-2022-v2.1-hipe2020-dev-en.tsv",
        "events/histo/HistoClass/test.txt",
    ],
)
def test_real_corpora_survive_a_perfect_reading(corpora, name):
    texts = list(limited(iter(read_corpus(corpora / name, None, False)), 3000, whole=False))
    written = write_noisy(texts[0].table, {t.article: through_print(t).noisy for t in texts})
    assert written.count("\n") > 3000
    assert written == "".join(texts[0].table.lines)[: len(written)]
