import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import WrongCall
from foxing.extract.stage import ExtractStage
from foxing.extract.tagging import TaggedWord, mentions_of, word_spans
from foxing.v1.document_pb2 import Box, Document
from foxing.v1.item_pb2 import Flag, Item


@pytest.fixture(scope="module", params=["default", "transformer"])
def classifier(request):
    return ExtractStage(request.param, {})


def entities(stage, document):
    item = Item(document=document)
    stage(item)
    return item.document.entities


def test_a_name_broken_over_two_lines_is_one_entity_with_two_boxes(classifier):
    builder = DocumentBuilder()
    for row, line in enumerate(["Margaret Dunbar sailed for Copen-", "hagen on Tuesday."]):
        words = enumerate(line.split())
        builder.add_line(
            [WordText(w, Box(left=n, right=n + 1, top=row, bottom=row + 1)) for n, w in words]
        )
    document = builder.build()
    person, place = entities(classifier, document)
    assert (person.type, person.text) == ("PER", "Margaret Dunbar")
    assert (place.type, place.text) == ("LOC", "Copenhagen")
    assert document.text[place.start : place.end] == "Copen-\nhagen"
    assert [(each.box.left, each.box.top) for each in place.places] == [(4, 0), (0, 1)]


def test_a_text_longer_than_the_window_is_read_to_its_end_with_no_entity_twice(classifier):
    text = "The steamer came in from Rotterdam, two days late and short of coal.\n" * 40
    assert [each.text for each in entities(classifier, Document(text=text))] == ["Rotterdam"] * 40


def test_a_text_with_no_words_has_no_entities(classifier):
    assert not entities(classifier, Document(text=" \n"))


@pytest.fixture(scope="module")
def shipped():
    return ExtractStage("default", {})


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "en",
            "Yesterday evening Mr. Thomas Reid arrived at Lisbon, where he will stay for a week.",
        ),
        ("fr", "Hier soir, M. Thomas Reid est arrivé à Lisbonne, où il doit passer une semaine."),
        (
            "de",
            "Geſtern Abend iſt Herr Thomas Reid in Liſſabon eingetroffen, wo er eine Woche bleibt.",
        ),
        (
            "nl",
            "Gisteravond is de heer Thomas Reid te Lissabon aangekomen, waar hij een week blijft.",
        ),
        (
            "es",
            "Anoche llegó a Lisboa el señor Thomas Reid, que pasará allí una semana con ellos.",
        ),
    ],
)
def test_the_shipped_model_needs_no_hint_of_the_language(shipped, language, text):
    item = Item(document={"text": text})
    shipped(item)
    assert item.document.language == language
    found = {each.type: each.text[:2] for each in item.document.entities}
    assert found == {"PER": "Th", "LOC": "Li"}


def test_a_heading_is_no_part_of_the_name_below_it_but_a_full_column_goes_on(shipped):
    builder = DocumentBuilder()
    for lines in (
        ["Death of Thomas Reid"],
        [
            "Margaret Dunbar writes that the brig was lost",
            "with all hands, and that her master, James",
        ],
        ["Orrock, was the last to leave the ship."],
    ):
        builder.add_region()
        for line in lines:
            builder.add_line(line)
    found = [each.text for each in entities(shipped, builder.build())]
    assert found == ["Thomas Reid", "Margaret Dunbar", "James Orrock"]


def test_double_spacing_splits_no_name_but_a_heading_still_ends_one(shipped):
    lines = [
        "Death of Thomas Reid",
        "Margaret Dunbar writes to say that her master, James",
        "Orrock, is well.",
    ]
    found = [each.text for each in entities(shipped, Document(text="\n\n".join(lines)))]
    assert found == ["Thomas Reid", "Margaret Dunbar", "James Orrock"]


def test_a_script_that_the_model_does_not_know_is_reported(shipped):
    item = Item(document={"text": "Вчера вечером Иван Петров прибыл в Москву на неделю."})
    shipped(item)
    assert (item.flags, item.document.entities) == ([Flag.FLAG_UNKNOWN_SCRIPT], [])
    assert "Cyrillic" in item.document.warnings[0]


@given(text=st.text(max_size=30), times=st.integers(1, 40))
def test_any_text_gives_entities_in_order_and_in_bounds(shipped, text, times):
    found = entities(shipped, Document(text=f"{text} Leith " * times))
    edges = [edge for each in found for edge in (each.start, each.end)]
    assert edges == sorted(edges)
    assert all(edge < (len(text) + 7) * times for edge in edges)


def test_the_sources_own_tags_are_kept(scripted):
    document = Document(
        text="from Leith and Perth", entities=[{"start": 15, "end": 20, "type": "PER"}]
    )
    found = entities(ExtractStage("capitals", {}), document)
    assert [(each.start, each.type) for each in found] == [(5, "LOC"), (15, "PER")]


def test_a_folder_without_a_model_is_a_wrong_call(tmp_path):
    with pytest.raises(WrongCall, match="cannot be loaded"):
        ExtractStage("transformer", {"model": str(tmp_path)})


def spans(tags):
    words = (TaggedWord(at, at + 1, tag, 1.0) for at, tag in enumerate(tags))
    return [mention[:3] for mention in mentions_of(words)]


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-pers L-pers U-pers O U-loc",
    ],
)
def test_each_tagging_scheme_gives_the_same_mentions(tags):
    assert spans(tags.split()) == [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]


@given(st.lists(st.sampled_from(["O", "B-A", "I-A", "E-A", "S-A", "I-B", "B-B", "C"])))
def test_mentions_cover_exactly_the_tagged_words(tags):
    covered = [at for start, end, _ in spans(tags) for at in range(start, end)]
    assert covered == [at for at, tag in enumerate(tags) if tag != "O"]


@given(st.text("aé1 ,\n-港口"))
def test_words_hold_all_but_the_white_space(text):
    assert "".join(text[start:end] for start, end in word_spans(text)) == "".join(text.split())
