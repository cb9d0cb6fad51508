import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foxing
from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import WrongCall
from foxing.extract.events.daniel import repeat
from foxing.extract.events.finder import EventFinder, fingerprint
from foxing.v1.document_pb2 import Box, Document

EXAMPLES = Path(__file__).parents[2] / "examples" / "events"
CHOLERA = (EXAMPLES / "news" / "cholera.txt").read_text(encoding="utf-8")
FILLER = "The council met on Tuesday and agreed to mend the harbour wall before winter. " * 30

default = EventFinder(["epidemic"])


def events(text, language="en", finder=default):
    document = Document(text=text, language=language)
    finder(document)
    for argument in (argument for event in document.events for argument in event.arguments):
        assert argument.start <= argument.end <= len(text)
    return [{each.role: each.value for each in event.arguments} for event in document.events]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", CHOLERA, ("cholera", "Haiti", "1240")),
        (
            "fr",
            "Choléra au Sénégal\n\nL'épidémie de choléra a fait 1 200 malades, selon le maire.",
            ("choléra", "Sénégal", "1200"),
        ),
        (
            "de",
            "Choleraepidemie in Hamburg\n\nAmtlich wurden gestern zwölf Cholerafälle gemeldet.",
            ("Cholera", "Deutschland", None),
        ),
        (
            "el",
            "Έξαρση ιλαράς στη Γαλλία\n\nΟι αρχές επιβεβαίωσαν 40 κρούσματα ιλαράς.",
            ("ιλαρά", "Γαλλία", "40"),
        ),
        (
            "ru",
            "Вспышка холеры на Украине\n\nХолерой заболели 25 человек, объявлен карантин.",
            ("холера", "Украина", "25"),
        ),
        (
            "pl",
            "Ognisko ptasiej grypy w Niemczech\n\nNa ptasią grypę zachorowało 7 osób.",
            ("ptasia grypa", "Niemcy", "7"),
        ),
        ("zh", "越南暴发登革热疫情\n\n卫生部报告登革热确诊病例300例。", ("登革热", "越南", "300")),
    ],
    ids=lambda each: each if len(each) == 2 else "",
)
@pytest.mark.parametrize("told", [True, False])
def test_a_report_gives_its_disease_place_and_cases(language, text, expected, told):
    [event] = events(text, language if told else "")
    assert (event["disease"], event["location"]) == expected[:2]
    assert event.get("cases") == expected[2] or not expected[2]


@pytest.mark.parametrize("spelling", ["choIera", "cho1cra", "chol era", "cho-\nlera", "cholcra"])
def test_the_default_reads_through_errors_that_stop_the_paper_s_method(spelling):
    text = CHOLERA.replace("Cholera", spelling).replace("cholera", spelling)
    assert events(text)[0]["disease"] == "cholera"
    assert bool(events(text, finder=EventFinder(["daniel"]))) == ("-" in spelling)


@pytest.mark.parametrize(
    "text",
    [
        (EXAMPLES / "news" / "library.txt").read_text(encoding="utf-8"),
        "Riots in Flanders\n\nAn outbreak of violence in Flanders killed two people on Monday.",
        "Hearing aids\n\nOfficials confirmed 30 new cases of stolen hearing aids.",
        f"{FILLER}His grandfather had died of cholera at sea. {FILLER}",
        "Cholera",
        "",
    ],
    ids=range(6),
)
def test_a_word_that_is_or_resembles_a_disease_is_no_epidemic(text):
    assert events(text) == []


def test_a_damaged_text_needs_fewer_cues_but_a_name_read_whole():
    clean = (
        "The ship brought typhus to the port, it is reported, and the town council met at once. "
    )
    damaged = "Th{ shiP bro,ught {} to tHe p0rt , it is reported .and t~e toWn coun;cil m<t aT once"
    assert events(clean) == []
    assert events(damaged.replace("{}", "typhus"))[0]["disease"] == "typhus"
    assert events(damaged.replace("{}", "tvphus")) == []


def test_reports_in_the_middle_of_a_long_page_are_found_apart():
    report = "An outbreak of {0} is reported from {1}. There are 14 new cases of {0} and the "
    report += "authorities have placed the port in quarantine."
    parts = report.format("typhus", "Naples"), report.format("smallpox", "Dublin")
    found = events("\n\n".join([FILLER, parts[0], FILLER, parts[1], FILLER]))
    assert sorted((each["disease"], each["location"], each["cases"]) for each in found) == [
        ("smallpox", "Ireland", "14"),
        ("typhus", "Italy", "14"),
    ]


@pytest.mark.parametrize(
    ("phrase", "cases"),
    [
        ("three people", "3"),
        ("12.500 confirmed cases", "12500"),
        ("in 2011 many people", None),
        ("3.5 cases", None),
        ("40% of cases", None),
    ],
)
def test_years_decimals_and_shares_are_no_counts(phrase, cases):
    [event] = events(f"Measles outbreak\n\nThe measles epidemic spread, officials said: {phrase}.")
    assert event.get("cases") == cases


def test_with_no_place_named_the_source_s_country_is_assumed_and_has_no_span():
    text = "Epidemia grypy\n\nNa grypę zachorowało 300 osób."
    document = Document(text=text, language="pl")
    default(document)
    location = document.events[0].arguments[1]
    assert (location.value, location.text, location.end) == ("Polska", "", 0)
    assert events(text, "pl", EventFinder(["epidemic,country=lt"]))[0]["location"] == "Litwa"


@pytest.mark.parametrize(("language", "count"), [("en-gb", 1), ("eng", 1), ("fi+en", 1), ("fi", 0)])
def test_a_language_is_known_by_any_of_its_codes(language, count):
    assert len(events(CHOLERA, language)) == count


def test_a_heading_begins_an_article_and_arguments_have_a_box_for_each_line():
    builder = DocumentBuilder()
    regions = [
        ("", [FILLER]),
        ("heading", ["Scarla-", "tina at Oban"]),
        ("", ["Four cases of scarlatina are reported."]),
    ]
    for top, (role, lines) in enumerate(regions):
        builder.add_region(role=role)
        for line in lines:
            box = Box(left=0, top=top, right=9, bottom=top + 1)
            builder.add_line([WordText(word, box) for word in line.split()])
    document = builder.build()
    document.language, start = "en", document.text.index("Oban")
    document.entities.add(start=start, end=start + 4, type="LOC")
    default(document)
    disease, place, cases = document.events[0].arguments
    assert document.text[disease.start : disease.end] == "Scarla-\ntina"
    assert (disease.text, disease.value, len(disease.places)) == ("Scarlatina", "scarlet fever", 2)
    assert (place.role, place.text, cases.value) == ("place", "Oban", "4")


def test_daniel_wants_a_repeat_across_zones():
    daniel = EventFinder(["daniel"])
    paragraphs = ["Measles in Peru", "Measles, and more measles.", *["Nothing new."] * 5]
    assert events("\n\n".join(paragraphs), finder=daniel) == []
    paragraphs[4] = "Peru fears measle."
    assert events("\n\n".join(paragraphs), finder=daniel) == [
        {"disease": "measles", "location": "Peru"}
    ]
    assert events("\n\n".join(paragraphs), finder=EventFinder(["daniel,ratio=1"])) == []


@given(st.text("ab", min_size=1, max_size=7), st.lists(st.text("ab", max_size=9), min_size=2))
def test_daniel_s_pieces_agree_with_a_list_of_all_repeats(name, zones):
    pieces = [{zone[a:b] for b in range(len(zone) + 1) for a in range(b)} for zone in zones]
    repeats = {each for each in set().union(*pieces) if sum(each in p for p in pieces) > 1}
    longest = max((len(each) for each in repeats if each in name), default=0)
    bounds = [len("".join(zones[:at])) for at in range(len(zones) + 1)]
    found = repeat(name, "".join(zones), bounds, 0.8)
    assert (found.length if found else 0) == (longest if 5 * longest >= 4 * len(name) else 0)


@given(
    st.lists(st.sampled_from([*CHOLERA.split(), "\n\n", "-\n", "İ", "流感", "²", "٣", "\u0301"]))
)
def test_any_text_gives_spans_within_it(words):
    for event in events(" ".join(words), ""):
        assert event["disease"]


def test_a_run_writes_the_events_of_each_pack(tmp_path):
    packs = ["epidemic", str(EXAMPLES / "floods")]
    foxing.run([EXAMPLES / "news"], tmp_path, steps="events", events=packs, workers=1)
    lines = (tmp_path / "items.jsonl").read_text(encoding="utf-8").splitlines()
    found = {item["name"]: item["events"] for item in map(json.loads, lines)}
    assert {name: [event["type"] for event in each] for name, each in found.items()} == {
        "cholera": ["epidemic"],
        "rougeole": ["epidemic"],
        "flood": ["flood"],
        "library": [],
    }
    cases = found["cholera"][0]["arguments"][-1]
    assert CHOLERA[cases["start"] : cases["end"]] == "1,240"
    assert [each["value"] for each in found["flood"][0]["arguments"]] == [
        "flood",
        "Portugal",
        "300",
    ]


PLUGIN = """
from foxing.extract.events.detector import Finding, Part
from foxing.runtime import plugins

class Detector:
    version, model = "1", "one word"

    class Options(plugins.Options, frozen=True):
        word: str = "sank"

    def __init__(self, options):
        self.word = options.word

    def find(self, text):
        start = text.content.index(self.word)
        yield Finding("loss", [Part("trigger", start, start + len(self.word))])
"""


def test_a_plug_in_gets_the_reading_text_and_its_options(tmp_path, monkeypatch):
    (tmp_path / "losses.py").write_text(PLUGIN)
    (about := tmp_path / "losses-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: losses\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[foxing.detectors]\nlosses = losses:Detector\n")
    monkeypatch.syspath_prepend(tmp_path)
    document = Document(text="The brig foun-\ndered.")
    EventFinder(["losses,word=foundered"])(document)
    [trigger] = document.events[0].arguments
    assert (trigger.start, trigger.end, trigger.text) == (9, 20, "foundered")


def test_the_fingerprint_follows_a_pack_s_words(tmp_path):
    pack = shutil.copytree(EXAMPLES / "floods", tmp_path / "pack")
    before = fingerprint([str(pack)])
    assert before == fingerprint([str(pack)]) != fingerprint([f"daniel,model={pack}"])
    (pack / "en.toml").write_text('subjects = "deluge"', encoding="utf-16")
    assert fingerprint([str(pack)]) != before


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("pack.toml", 'format = 2\ntype = "flood"\nnovelty = 1', "newer Foxing"),
        ("pack.toml", "format = 1", "missing required field `type`"),
        ("en.toml", 'subjects = "flood"\nsings = "x"', "unknown field `sings`"),
        ("en.toml", 'subjects = "flood', "en.toml is not valid TOML"),
    ],
)
def test_a_faulty_pack_is_refused_before_any_page(tmp_path, file, content, message):
    pack = shutil.copytree(EXAMPLES / "floods", tmp_path / "pack")
    (pack / file).write_text(content)
    with pytest.raises(WrongCall, match=message):
        fingerprint([str(pack)])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("epidemics", "epidemic, daniel"),
        ("daniel,rate=1", "Its options: model, country, ratio"),
        ("epidemic,country=UK", "no country's code"),
        ("daniel,model=nowhere", "nowhere"),
    ],
)
def test_a_wrong_name_or_option_lists_the_right_ones(name, message):
    with pytest.raises(WrongCall, match=message):
        fingerprint([name])


def test_ordinary_library_pages_report_no_epidemic(corpora):
    from benchmarks.events import found_in, library_pages

    pages = found_in(library_pages(), "epidemic")
    assert len(pages) > 60
    assert not any(page.events for page in pages)
