import json
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.api.run import run
from foxing.api.search import SearchIndex, search_run
from foxing.errors import WrongCall
from tests.search.folders import export, export_texts, names, page

EXAMPLES = Path(__file__).parents[2] / "examples"
BROKEN_WORD = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
<Description><MeasurementUnit>pixel</MeasurementUnit></Description>
<Layout><Page WIDTH="400" HEIGHT="100"><PrintSpace><TextBlock>
<TextLine><String CONTENT="To" HPOS="0" VPOS="0" WIDTH="20" HEIGHT="20"/><SP/>
<String CONTENT="Rotter" SUBS_TYPE="HypPart1" SUBS_CONTENT="Rotterdam"
 HPOS="300" VPOS="0" WIDTH="60" HEIGHT="20"/><HYP CONTENT="{}"/></TextLine>
<TextLine><String CONTENT="dam" SUBS_TYPE="HypPart2" SUBS_CONTENT="Rotterdam"
 HPOS="0" VPOS="30" WIDTH="30" HEIGHT="20"/></TextLine>
</TextBlock></PrintSpace></Page></Layout></alto>"""


@pytest.mark.parametrize("hyphen", ["-", "\u00ad"])
def test_a_word_broken_at_a_line_end_is_one_hit_on_both_fragments(tmp_path, hyphen):
    (tmp_path / "page.xml").write_text(BROKEN_WORD.format(hyphen), encoding="utf-8")
    run(tmp_path / "page.xml", tmp_path / "out", steps="text", workers=1)
    (hit,) = search_run(tmp_path / "out", "Rotterdam", exact=True).hits
    (match,) = hit.matches
    printed = (tmp_path / "out" / "text" / "page.txt").read_text("utf-8")
    assert (match.text, printed[match.start : match.end]) == ("Rotterdam", "Rotter-\ndam")
    assert [(box.left, box.top) for box in match.boxes] == [(300, 0), (0, 30)]
    assert (hit.snippet.text, hit.snippet.marks) == ("To Rotterdam", [(3, 12)])


@pytest.mark.parametrize(
    "misread",
    ["Rottcrdam", "Rotterdarn", "Bottcrdam", "Rot terdam", "Ro<terdam", "Rotter- dam", "R0tterdam",
     "toRotterdam", "Rottcr-\ndam"],
)  # fmt: skip
def test_a_misreading_is_found_after_the_word_itself(tmp_path, misread):
    export_texts(tmp_path, f"She came to us from {misread} today", "She went to Rotterdam today")
    results = search_run(tmp_path, "rotterdam")
    assert [(hit.name, hit.exact) for hit in results.hits] == [("1", True), ("0", False)]
    assert results.hits[1].matches[0].text == misread.replace("-\n", "")
    assert (results.total, results.exact) == (2, 1)
    assert names(search_run(tmp_path, "rotterdam", exact=True)) == ["1"]


def test_real_words_and_their_misreadings_are_not_taken_for_the_query(tmp_path):
    texts = ["the horse", "the house " * 40, "the horses", "the worse", "the honse", "in 1851"]
    export_texts(tmp_path, *texts)
    assert names(search_run(tmp_path, "horse")) == ["0"]
    assert sorted(names(search_run(tmp_path, "house"))) == ["1", "4"]
    assert names(search_run(tmp_path, "1857")) == []


def test_a_collection_teaches_its_own_confusions(tmp_path):
    """Here a long s is always read as f, so that no page holds the words as they were printed."""
    text = " ".join(path.read_text("utf-8") for path in sorted(EXAMPLES.glob("pages/*.txt")))
    text += " the house was just so small that she said these must be some other person's" * 3
    export_texts(tmp_path / "clean", text, "a fight")
    export_texts(tmp_path / "worn", re.sub(r"s(?=\w)", "f", text), "a fea", "the houfe")
    assert names(search_run(tmp_path / "clean", "sight")) == []
    assert sorted(names(search_run(tmp_path / "worn", "house"))) == ["0", "2"]
    assert names(search_run(tmp_path / "worn", "sea")) == ["1"]


@pytest.mark.parametrize(
    ("printed", "query"),
    [
        ("die Straße", "STRASSE"),
        ("die ſchoͤne ﬁgur", "schöne Figur"),
        ("à Genève", unicodedata.normalize("NFD", "genève")),
        ("le pont de Besançon", "besancon"),
        ("un bel été", "ete"),
        ("at Saint-\nMalo", "saint-malo"),
        ("until to-\nday", "to-day"),
        ("l’ingénieur part", "l'ingénieur"),
        ("в Москве", "МОСКВЕ"),
        ("İstanbul limanı", "istanbul"),
        ("船は長崎に着いた", "長崎"),
        ("हिन्दी समाचार", "हिन्दी"),
    ],
)
def test_case_and_letter_forms_make_no_difference(tmp_path, printed, query):
    export_texts(tmp_path, "崎長 something else", printed)
    assert names(search_run(tmp_path, query)) == ["1"]


def test_ranking_favours_repeats_short_items_and_words_in_a_row(tmp_path):
    filler = " and so on" * 10
    export_texts(
        tmp_path, f"tide{filler}", "tide", f"tide tide{filler}", "tide is low", "a low tide"
    )
    assert names(search_run(tmp_path, "tide"))[0] == "1"
    assert names(search_run(tmp_path, "tide"))[-2:] == ["2", "0"]
    assert names(search_run(tmp_path, "low tide")) == ["4", "3"]
    assert names(search_run(tmp_path, "low tide", phrase=True)) == ["4"]


def test_a_phrase_is_found_through_misreadings_and_lost_spaces(tmp_path):
    export_texts(tmp_path, "Jarnes Orrock", "Orrock met James", "JamesOrrock", "James Or rock")
    assert sorted(names(search_run(tmp_path, "James Orrock", phrase=True))) == ["0", "2", "3"]


def test_pages_of_results_neither_overlap_nor_skip(tmp_path):
    with SearchIndex(export_texts(tmp_path, *["low tide"] * 25)) as index:
        seen = [name for at in (0, 10, 20) for name in names(index.search("tide", offset=at))]
        assert sorted(seen, key=int) == [str(at) for at in range(25)]
        assert (index.search("tide", limit=0).total, index.search("tide", offset=30).hits) == (
            25,
            [],
        )


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    linked = page("a", "James Orrock of Leith, or not", "1887-03-12", [("LOC", "Leith")])
    linked.document.entities[0].links.add(id="Q1018144", label="Port of Leith")
    linked.document.entities[0].links.add(id="Q2", label="Runner")
    items = [
        linked,
        page("b", "Jarnes Orrock in Perth", "1887", [("PER", "Jarnes Orrock"), ("LOC", "Perth")]),
        page("c", "James Orrock near Leith", "1891-11", [("PER", "James Orrock")]),
        page("d", "Orrock \x1b[2J again"),
    ]
    with SearchIndex(export(tmp_path_factory.mktemp("run"), *items)) as index:
        yield index


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"entities": "Leith"}, "a"),
        ({"entities": "q1018144"}, "a"),
        ({"entities": "port of leith"}, "a"),
        ({"entities": "Q2"}, ""),
        ({"entities": "James Orrock"}, "bc"),
        ({"entities": "Orrock Perth"}, ""),
        ({"entities": ["Orrock", "Perth"]}, "b"),
        ({"since": "1887-04"}, "bc"),
        ({"until": "1887-03-12"}, "ab"),
        ({"since": "1891-11-30", "until": "1891"}, "c"),
        ({"since": "1888", "entities": "Leith"}, ""),
    ],
)
def test_filters(index, filters, expected):
    for query in ("orrock", ""):
        assert sorted(names(index.search(query, **filters))) == list(expected)


def test_an_entity_alone_marks_its_mentions_and_undated_items_are_owned_up_to(index):
    results = index.search(entities="Q1018144", since="1800")
    assert [match.text for match in results.hits[0].matches] == ["Leith"]
    assert results.notes == ["Items left out as they have no date: 1."]


@pytest.mark.parametrize(
    "wrong",
    [
        {"query": ""},
        {"query": "*"},
        {"query": "Gen\udce8ve"},
        {"query": " ".join(f"w{at}" for at in range(65))},
        {"query": "a" * 2001},
        {"since": "12/03/1887"},
        {"since": "1887-02-30"},
        {"since": "1890", "until": "1880"},
        {"entities": "?"},
        {"query": "leith", "limit": -1},
    ],
)
def test_a_wrong_search_is_refused(index, wrong):
    with pytest.raises(WrongCall):
        index.search(**wrong)


@pytest.mark.parametrize("query", ["leith OR not", '"leith" NOT', "leith* -not", "(leith:^not) #"])
def test_a_query_is_never_syntax(index, query):
    assert names(index.search(query)) == ([] if ":" in query else ["a"])


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("\"'*-#\n \0½ʼ")))
def test_any_text_can_be_asked_for(index, text):
    assert set(names(index.search(f"orrock {text}"))) <= set("abcd")


@given(st.lists(st.text("abſßé\u0301İ½ﬁ長-\n\u00ad.' ", max_size=30), min_size=1, max_size=3))
def test_marks_and_spans_hold_the_matched_word(tmp_path_factory, parts):
    text = " Quay ".join(["x", *parts])
    item = page("page", "x")
    item.document.Clear()
    item.document.text = text
    (hit,) = search_run(export(tmp_path_factory.mktemp("run"), item), "quay", exact=True).hits
    assert [text[match.start : match.end] for match in hit.matches] == ["Quay"] * len(parts)
    assert {hit.snippet.text[start:end] for start, end in hit.snippet.marks} == {"Quay"}


def test_the_command(tmp_path, foxing_cli):
    export(tmp_path, page("quay", "From Rottcrdam \x1b[2J today", "1887"))
    shown = foxing_cli("search", tmp_path, "from", "Rotterdam")
    assert shown.stdout == (
        "quay  1887  2 matches  variant  page 1 at 0,0,40,20\n  [From] [Rottcrdam] \\x1b[2J today\n"
    )
    assert "an exact search misses 1" in shown.stderr
    found = json.loads(foxing_cli("search", tmp_path, "Rotterdam", "--json").stdout)
    assert found["expansions"][0]["variant"] == "rottcrdam"
    assert found["hits"][0]["matches"][0]["boxes"] == [
        {"page": 0, "left": 50, "top": 0, "right": 140, "bottom": 20}
    ]
    wrong = foxing_cli("search", tmp_path / "nowhere", "quay")
    assert (wrong.returncode, "not the output folder" in wrong.stderr) == (2, True)
