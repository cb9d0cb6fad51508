import json

import pytest

import foxing
from foxing.document.formats.corpus import daniel, is_event_corpus, read_annotated, read_events
from foxing.errors import BadItem, WrongCall
from foxing.score.events import count_events
from foxing.v1.document_pb2 import Argument, Document, Event

SOURCE = "<DOC>\n<ID> N1 </ID>\n<TEXT>\nReid &amp; Sons went\nbankrupt in Leith.\n</TEXT>\n</DOC>\n"
COUNTED = "\n N1 \n\nReid &amp; Sons went\nbankrupt in Leith.\n\n\n"


def ace(folder, newline="\n", shift=0):
    def marked(words):
        start = COUNTED.index(words) + shift
        return f'<charseq START="{start}" END="{start + len(words) - 1}">{words}</charseq>'

    (folder / "n1.sgm").write_text(SOURCE, newline=newline)
    (folder / "n1.apf.xml").write_text(
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
        '<source_file URI="n1.sgm"><document DOCID="N1">'
        '<event TYPE="Business" SUBTYPE="Declare-Bankruptcy"><event_mention>'
        f"<anchor>{marked('bankrupt')}</anchor>"
        f'<event_mention_argument ROLE="Org"><extent>{marked("Reid &amp; Sons")}</extent>'
        "</event_mention_argument></event_mention></event></document></source_file>"
    )
    return folder


def record(name, text, *labels):
    fields = {"id": name, "lang": "en", "annotations": labels or [["N", "N", "N"]]}
    return json.dumps(fields | {"paragraphs": text.split("|")}) + "\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_ace_offsets_skip_tags_and_count_escapes(tmp_path, newline):
    [document] = read_annotated(ace(tmp_path, newline))
    [event] = document.events
    assert event.type == "Business.Declare-Bankruptcy"
    assert [(each.role, document.text[each.start : each.end]) for each in event.arguments] == [
        ("trigger", "bankrupt"),
        ("org", "Reid & Sons"),
    ]


def test_ace_with_another_text_or_none_is_refused(tmp_path):
    with pytest.raises(BadItem, match="marks 'bankrupt', but the text there is 'ankrupt '"):
        read_annotated(ace(tmp_path, shift=1))
    (tmp_path / "n1.sgm").unlink()
    with pytest.raises(BadItem, match=r"n1\.sgm, must lie beside it"):
        read_annotated(tmp_path)


@pytest.mark.parametrize(
    ("tags", "as_events"),
    [
        (("EVENT", "O"), True),
        (("B-DIS", "B-LOC"), True),
        (("B-MENTAL", "B-TIME"), True),
        (("B-EVENT", "B-PER"), False),
        (("B-LOC", "B-TIME"), False),
    ],
)
def test_tables_of_triggers_are_told_from_tables_of_entities(tmp_path, tags, as_events):
    path = tmp_path / "table.txt"
    path.write_text(f"One\t{tags[0]}\nand\tO\nthen\tO\ntwo\t{tags[1]}\n")
    [document] = read_annotated(path)
    assert bool(document.events) == is_event_corpus(path) == as_events != bool(document.entities)
    assert read_events(path)[0][1].events


def test_daniel_reads_alike_from_lines_from_an_index_and_from_its_own_output(tmp_path):
    labels = ["measles", "Peru", "unknown"]
    (tmp_path / "a.jsonl").write_text(record("1", "Measles & more|It spreads.", labels))
    (tmp_path / "page").write_text("<p>Measles &amp; more</p>\n<p>It spreads.</p>")
    index = {"1": {"annotations": [labels], "langue": "en", "path": "page"}}
    (tmp_path / "index.json").write_text(json.dumps(index))
    [document] = read_annotated(tmp_path / "a.jsonl")
    assert document.text == "Measles & more\n\nIt spreads."
    assert [(a.role, a.value, a.end) for a in document.events[0].arguments] == [
        ("disease", "measles", 7),
        ("location", "Peru", 0),
    ]
    (tmp_path / "b.jsonl").write_text(daniel.write([document]))
    for other in ("index.json", "b.jsonl"):
        assert read_annotated(tmp_path / other) == [document]


@pytest.mark.parametrize(
    ("path", "documents", "events"),
    [
        ("histo/HistoClass/test.txt", 1, 904),
        ("litbank/events", 100, 7849),
        ("daniel/docs/el.jsonl", 390, 27),
        ("daniel-tokens/ru/dev.txt.gz", 1, 27),
    ],
)
def test_the_real_corpora_have_their_published_counts(corpora, path, documents, events):
    read = read_annotated(corpora / "events" / path)
    types = [event.type for document in read for event in document.events]
    assert len(read) == documents
    assert len(types) - types.count("LOC") == events


def triggers(text, *spans):
    events = [
        Event(type=kind, arguments=[Argument(role="trigger", start=start, end=end)])
        for start, end, kind in spans
    ]
    return Document(text=text, events=events)


def test_a_trigger_is_identified_by_its_span_and_classified_by_its_type_too():
    text = "sailed and sank and burnt"
    gold = triggers(text, (0, 6, "Move"), (11, 15, "Loss"), (20, 25, "Loss"))
    found = triggers(text, (0, 6, "MOVE"), (0, 6, "Move"), (11, 15, "Move"), (16, 25, "Loss"))
    assert count_events(gold, found) == {"identification": (2, 2, 1), "classification": (1, 3, 2)}


def test_a_trigger_is_carried_through_errors_and_a_lost_one_is_a_miss():
    gold = triggers("sailed and sank", (0, 6, "Move"), (11, 15, "Loss"))
    found = triggers("'isailcd and", (1, 8, "Move"))
    carried = {(0, 6): [(2, 8)], (11, 15): []}
    assert count_events(gold, found, lambda *span: carried[span])["classification"] == (1, 0, 1)


@pytest.mark.parametrize(
    ("gold", "found", "right"),
    [
        (("ιλαράς", "U.S."), ("Ιλαρά", "US"), True),
        (("flu", "India"), ("bird flu", "India"), True),
        (("bird flu", "India"), ("flu", "India"), False),
        (("flu", "Africa"), ("flu", "South Africa"), False),
        (("flu", "Iran"), ("flu", "Iraq"), False),
        (("flu", "Austria"), ("flu", "Australia"), False),
        (("flu", "India"), ("flu",), False),
    ],
)
def test_a_document_s_event_is_classified_by_its_disease_and_place(gold, found, right):
    def reporting(values):
        roles = zip(("disease", "location"), values, strict=False)
        arguments = [Argument(role=role, value=value) for role, value in roles]
        return Document(events=[Event(type="epidemic", arguments=arguments)])

    counts = count_events(reporting(gold), reporting(found))
    assert counts["identification"] == (1, 0, 0)
    assert counts["classification"] == ((1, 0, 0) if right else (0, 1, 1))


def test_a_run_and_a_detector_score_alike(tmp_path, foxing_cli):
    report = "Measles outbreak in {}|Officials confirmed 40 new cases of measles."
    texts = {"a": report.format("Peru"), "b": report.format("Chile"), "c": "Rain", "d": "Snow"}
    labels = {"a": [["measles", "Peru", 40]], "b": [["measles", "Cuba"]], "c": [["flu", "Peru"]]}
    gold = tmp_path / "gold.jsonl"
    gold.write_text("".join(record(n, text, *labels.get(n, [])) for n, text in texts.items()))
    (tmp_path / "in").mkdir()
    for name, document in read_events(gold):
        (tmp_path / "in" / f"{name}.txt").write_text(document.text)
    foxing.run([tmp_path / "in"], tmp_path / "out", lang="en", steps="events", workers=1)
    items = tmp_path / "out" / "items.jsonl"

    scores = json.loads(foxing_cli("score", gold, items, "--json").stdout)
    assert scores == foxing.score_events(gold, detectors=["epidemic"])
    for task, counts in {"identification": [2, 0, 1], "classification": [1, 1, 2]}.items():
        assert [scores["events"][task][key] for key in ("tp", "fp", "fn")] == counts
    assert foxing.score_events(gold, gold)["events"]["classification"]["f1"] == 1

    items.write_text("".join(items.read_text().splitlines(True)[:1]))
    with pytest.raises(BadItem, match="no item named"):
        foxing.score_events(gold, items)
    with pytest.raises(WrongCall, match="either"):
        foxing.score_events(gold)
