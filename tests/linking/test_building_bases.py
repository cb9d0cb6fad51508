import bz2
import contextlib
import gzip
import json
import sqlite3

import pytest

import foxing
from foxing.errors import BadItem, WrongCall
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.knowledge import FORMAT, KnowledgeBase

ROWS = [
    {"id": "1", "label": "Genève", "type": "LOC", "aliases": ["Genf", "Geneva"], "lat": 46.2},
    {"id": "2", "label": "Reid, Anne, 1850-1920", "type": "person"},
]
ROWS[0] |= {"lon": 6.1, "population": 200000}
TABLE = (
    "id,label,type,aliases,lat,lon,population\n1,Genève,LOC,Genf|Geneva,46.2,6.1,200000\n"
    '2,"Reid, Anne, 1850-1920",person,,,,\n'
)
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)
LISTS = {
    "a.csv.gz": gzip.compress(TABLE.encode()),
    "utf-16.csv": TABLE.replace("\n", "\r\n").encode("utf-16"),
    "excel.csv": "\ufeffOur list\nID;Name;Type;Variants;Latitude;Longitude;Population\n"
    '1;Genève;LOC;"Genf; Geneva";46,2;6,1;200.000\n2;Reid, Anne, 1850-1920;person;;;;\n',
    "decomposed.csv": TABLE.replace("è", "e\u0300"),
    "a.jsonl": "\ufeff" + LINES + "\r\n\r\n",
    "utf-16.jsonl": LINES.encode("utf-16"),
    "a.jsonl.bz2": bz2.compress(LINES.encode()),
    "indented.json": json.dumps(ROWS, indent=2),
    "one-line.json": json.dumps(ROWS),
}


def entries(kb):
    base = KnowledgeBase(kb)
    return {e.id: e for e in map(base.entry, range(1, base.summary["entries"] + 1))}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_gives_the_same_base_however_it_is_saved(built, answers, name):
    expected = KnowledgeBase(built({"clean.csv": TABLE})).fingerprint
    kb = built({name: LISTS[name]})
    assert KnowledgeBase(kb).fingerprint == expected
    assert answers(kb, "[LOC Genf] [PER Anne Reid]") == ["1", "2"]
    assert (entries(kb)["2"].start, entries(kb)["2"].end) == (1850, 1920)


@pytest.mark.parametrize("born", ["1868", "1868-03-14", "14.03.1868", "c. 1868", "1,868", "1868.0"])
def test_a_year_is_read_however_it_is_written(built, born):
    assert entries(built({"a.tsv": f"id\tlabel\tborn\n1\tAnne Reid\t{born}\n"}))["1"].start == 1868


def item(identifier, label, article=True, **claims):
    def statement(value):
        value = {"id": value} if isinstance(value, str) else value
        return {"mainsnak": {"datavalue": {"value": value}}}

    return {
        "id": identifier,
        "labels": {"en": {"value": label}},
        "aliases": [],
        "sitelinks": {"enwiki": {"title": label}} if article else [],
        "claims": {name: [statement(value), {"mainsnak": {}}] for name, value in claims.items()},
    }


ITEMS = [
    item("Q1", "Perth (Scotland)", P31="Q100"),
    item("Q2", "Perth (Australia)", P625={"latitude": -32, "longitude": 116}),
    item("Q3", "Anne Reid", P31="Q5", P569={"time": "+1850-00-00T00:00:00Z", "precision": 9}),
    item("Q4", "Herring", P31="Q16521"),
    item("Q6", "John Doe", article=False, P31="Q5"),
    item("Q100", "burgh", article=False, P279="Q101"),
    item("Q101", "chartered town", article=False, P279="Q486972"),
]
WIKIDATA = "[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]\n"
WIKIPEDIA = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<siteinfo><dbname>enwiki</dbname></siteinfo>
<page><title>Salmon</title><ns>0</ns><revision><text>{{Box|{{x}} [[Anne Reid|Boxed]]}}
Salmon are netted in the Tay at [[St Johnstoun|Perth]]. It is called the
[[perth_(Scotland)|Fair City]].&lt;ref&gt;[[Anne Reid|Cited]]&lt;/ref&gt;
Miners carry their gold to [[Perth (Australia)|Perth]].</text></revision></page>
<page><title>Talk:Salmon</title><ns>1</ns>
<revision><text>[[Anne Reid|Talked]]</text></revision></page>
<page><title>St Johnstoun</title><ns>0</ns><redirect title="Perth (Scotland)"/></page>
</mediawiki>"""


def test_wikidata_gives_its_persons_and_places(built):
    found = entries(built({"all.json.gz": gzip.compress(WIKIDATA.encode())}))
    assert {key: each.kinds for key, each in found.items()} == {
        "Q1": Kind.LOC,
        "Q2": Kind.LOC,
        "Q3": Kind.PER,
    }
    assert (found["Q3"].start, found["Q2"].position) == (1850, (-32, 116))
    assert "Q6" in entries(built({"all.json": WIKIDATA}, min_sitelinks=0))
    answer = json.dumps({"entities": {"Q3": ITEMS[2]}})
    assert list(entries(built({"Q3.json": answer}))) == ["Q3"]


def test_wikipedia_gives_aliases_priors_and_contexts(built, answers):
    kb = built({"en.xml.bz2": bz2.compress(WIKIPEDIA.encode()), "all.json": WIKIDATA})
    assert answers(kb, "[LOC Fair City] [LOC St. Johnstoun]") == ["Q1", "Q1"]
    assert answers(kb, "Salmon were netted at [LOC Perth].") == ["Q1"]
    assert answers(kb, "The miners took their gold to [LOC Perth].") == ["Q2"]
    uses = {key: each.uses for key, each in entries(kb).items()}
    assert uses == {"Q1": {"en": 2}, "Q2": {"en": 1}, "Q3": {}}


def test_a_corpus_gives_aliases_and_is_not_counted_twice_with_its_table(built, answers):
    corpus = "We O _\nleft O _\nAuld B-LOC Q7\nReekie I-LOC Q7\nfor O _\nNowhere B-LOC NIL\n. O _\n"
    table = "surface,qid,type,count\nAuld Reekie,Q7,LOC,1\n"
    kb = built({"corpus.conll": corpus, "aliases.csv": table})
    assert answers(kb, "[LOC Auld Reekie] [LOC Nowhere]") == ["Q7", "NIL"]
    assert [(e.label, sum(e.uses.values())) for e in entries(kb).values()] == [("Auld Reekie", 1)]


def test_real_dumps_are_read(corpora, tmp_path, answers):
    folder = corpora / "linking" / "wiki-dump-samples"
    summary = foxing.build_kb([*folder.glob("*.bz2"), folder / "wd_Q42.json"], tmp_path / "kb")
    assert summary["entries"] > 90
    assert summary["wikipedia_links"] > 100
    assert answers(tmp_path / "kb", "[LOC Belgien] [PER Douglas Adarns]") == ["Q31", "Q42"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,label\n1,Leith\n,Perth\n", r"a.csv: line 3: .*needs an id"),
        ("a.csv", "id,label,lat,lon\n1,Leith,55N,3W\n", "line 2: .*decimal degrees"),
        ("a.csv", "id,label,born\n1,Anne,3/4/50\n", "line 2: .*has no year"),
        ("a.csv", "place,county\nLeith,Lothian\n", "header row"),
        ("a.csv", "id,label\n1,Genève\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.jsonl", LINES.encode("cp1252"), "line 1: .*UTF-8"),
        ("a.jsonl", LINES + '\n{"id": ', "a.jsonl: line 3"),
        ("a.jsonl", LINES + "\n" + '{"id":' * 50_000, "line 3"),
        ("a.json", WIKIDATA.replace("latitude", "height"), "line 3: Q2 is not as Wikidata"),
        ("a.json.gz", gzip.compress(WIKIDATA.encode())[:-20], "cut short"),
        ("a.jsonl", "# ours\n" + LINES, "JSON is malformed"),
        ("a.xml", WIKIPEDIA[:-30], "cut short"),
        ("a.xml", WIKIPEDIA, "no entry"),
        ("a.conll", "Leith B-LOC\nis O\nnear O\n", "has a link"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_source_is_named_and_the_old_base_stays(built, tmp_path, name, content, message):
    before = built({"good.csv": TABLE}).read_bytes()
    with pytest.raises(BadItem, match=message):
        built({name: content})
    assert (tmp_path / "base.kb").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"good.csv", name, "base.kb"}


def test_no_other_file_is_overwritten(tmp_path):
    (source := tmp_path / "list.csv").write_text(TABLE)
    with pytest.raises(WrongCall, match="not a knowledge base"):
        foxing.build_kb(source, source)
    assert source.read_text() == TABLE


def test_a_newer_a_damaged_and_a_foreign_file_are_refused(built, tmp_path):
    kb = built({"a.csv": TABLE})
    (cut := tmp_path / "cut.kb").write_bytes(kb.read_bytes()[:20_000])
    with contextlib.closing(sqlite3.connect(kb)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    for path, message in ((kb, "Upgrade"), (cut, "not a whole"), (tmp_path / "a.csv", "kb build")):
        with pytest.raises(WrongCall, match=message):
            KnowledgeBase(path)
