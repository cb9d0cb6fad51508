import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.places import Places
from foxing.document.profiles import PROFILES
from foxing.document.reading import ReadingText
from tests.support.samples import alto, alto_block, corners, read


@pytest.mark.parametrize(
    ("printed", "reading"),
    [
        ("the har-\nbour wall\nfell", "the harbour wall\nfell"),
        ("Saint-\nMalo", "Saint-Malo"),
        ("Saint¬\nMalo", "Saint-Malo"),
        ("HAR-\nBOUR", "HARBOUR"),
        ("Ha⸗ \n fen", "Hafen"),
        ("de\u0301-\npart", "de\u0301part"),
        ("har\u00adbour", "harbour"),
        ("1914-\n1918", "1914-\n1918"),
        ("ebb -\nflow", "ebb -\nflow"),
        ("har-", "har-"),
    ],
)
def test_one_rule_joins_hyphenated_words(printed, reading):
    assert ReadingText(printed).text == reading


@given(st.text("aB -¬\u00ad\n", max_size=30))
def test_each_character_read_is_found_where_it_was_printed(printed):
    reading = ReadingText(printed)
    for offset, character in enumerate(reading.text):
        start, end = reading.printed_span(offset, offset + 1)
        assert printed[start:end] in (character, "¬", "\u00ad")


@pytest.mark.parametrize("mark", ["-", "&#173;"])
def test_a_split_word_is_read_once_and_traced_to_both_fragments(mark):
    whole = 'SUBS_CONTENT="Rotterdam" HEIGHT="10"'
    first = f'<String CONTENT="Rotter" SUBS_TYPE="HypPart1" {whole} HPOS="90" VPOS="0" WIDTH="60"/>'
    second = f'<String CONTENT="dam" SUBS_TYPE="HypPart2" {whole} HPOS="0" VPOS="20" WIDTH="30"/>'
    document = read(alto(alto_block(f'{first}<HYP CONTENT="{mark}"/>', second)))
    reading = ReadingText(document.text)

    assert (document.text, reading.text) == ("Rotter-\ndam", "Rotterdam")
    places = Places(document)(*reading.printed_span(0, len("Rotterdam")))
    assert [corners(place.box) for place in places] == [(90, 0, 150, 10), (0, 20, 30, 30)]


def test_a_span_gets_its_share_of_a_box_that_holds_a_whole_line():
    line = '<String CONTENT="to Leith a" HPOS="0" VPOS="0" WIDTH="100" HEIGHT="10"/>'
    [place] = Places(read(alto(alto_block(line))))(3, 8)
    assert corners(place.box) == (30, 0, 80, 10)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ſo ﬁne", "so fine"),
        ("« quai » ; l’eau", '"quai"; l\'eau'),
        ("„Ma\u0364rz“", '"März"'),
        ("har¬\n\nbour  wall\n", "harbour wall"),
        ("ebb — flow", "ebb-flow"),
    ],
)
def test_the_historical_profile_folds_conventions(one, other):
    assert PROFILES["historical"].fold(one) == PROFILES["historical"].fold(other)


@pytest.mark.parametrize(
    ("one", "other"), [("Quay", "quay"), ("é", "e"), ("a b", "ab"), ("a,", "a")]
)
def test_the_historical_profile_keeps_misreadings(one, other):
    assert PROFILES["historical"].fold(one) != PROFILES["historical"].fold(other)


def test_words_are_unicode_segments_without_punctuation():
    words = PROFILES["strict"].words("“Don't” — pay 3.50, well-worn 港口 ...")
    assert words == ["Don't", "pay", "3.50", "well", "worn", "港", "口"]
