import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.corrections import Change, apply_changes, changed_text, original_text
from foxing.v1.document_pb2 import Box


def laid_out(text):
    """Each character is ten pixels wide."""
    builder = DocumentBuilder()
    for row, line in enumerate(text.split("\n")):
        words, left = [], 0
        for word in line.split():
            box = Box(left=left, right=left + 10 * len(word), top=20 * row, bottom=20 * row + 15)
            words.append(WordText(word, box, 0.5, f"w{row}-{left}"))
            left = box.right + 10
        builder.add_line(words)
    return builder.build()


def words_of(document):
    lines = [line for region in document.regions for line in region.lines]
    return [
        (document.text[word.start : word.end], word.box.left, word.box.right)
        for line in lines
        for word in line.words
    ]


def test_splits_merges_and_specks_keep_the_boxes_right():
    document = laid_out("ofthe har bour ^ tlie\nend")
    changes = [Change(0, 5, "of the"), Change(6, 14, "harbour"), Change(15, 17, "")]
    apply_changes(document, [*changes, Change(17, 21, "the")])
    assert document.text == "of the harbour the\nend"
    assert words_of(document) == [
        ("of", 0, 17),
        ("the", 25, 50),
        ("harbour", 60, 140),
        ("the", 170, 210),
        ("end", 0, 30),
    ]


def test_a_tagged_name_moves_with_its_text():
    document = laid_out("tlie port of Leitli, then")
    document.entities.add(start=13, end=19, type="LOC", text="Leitli")
    apply_changes(document, [Change(0, 4, "the"), Change(13, 20, "Leith,")])
    (entity,) = document.entities
    assert document.text[entity.start : entity.end] == entity.text == "Leith"


@given(
    st.data(), st.lists(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1), min_size=1)
)
def test_any_changes_can_be_undone_and_leave_words_in_order_within_their_lines(data, lines):
    text = "\n".join(map(" ".join, lines))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=12, unique=True)))
    changes = [
        Change(start, end, data.draw(st.text("xy ", max_size=4)))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
        if "\n" not in text[start:end]
    ]
    document = laid_out(text)
    apply_changes(document, changes)
    assert document.text == changed_text(text, changes)
    assert original_text(document) == text
    found = document.regions[0].lines
    assert [document.text[line.start : line.end] for line in found] == document.text.split("\n")
    for line in found:
        bounds = [line.start, *(at for w in line.words for at in (w.start, w.end)), line.end]
        assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    "changes",
    [
        [Change(0, 2, "x"), Change(1, 3, "y")],
        [Change(2, 5, "x")],
        [Change(0, 1, "\n")],
        [Change(5, 99, "")],
    ],
)
def test_changes_that_overlap_or_move_a_line_end_are_refused(changes):
    document = laid_out("abc\ndef")
    with pytest.raises(ValueError, match=r"overlaps|line end"):
        apply_changes(document, changes)
    assert document == laid_out("abc\ndef")
