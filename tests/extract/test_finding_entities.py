import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import WrongCall
from foxing.extract.stage import ExtractStage
from foxing.extract.tagging import TaggedWord, mentions_of, word_spans
from foxing.v1.document_pb2 import Box, Document
from foxing.v1.item_pb2 import Item


@pytest.fixture(scope="module")
def classifier():
    return ExtractStage("transformer", {})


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
