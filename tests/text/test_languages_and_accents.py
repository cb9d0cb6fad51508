import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.accents import bare_words, unaccented
from foxing.document.languages import codes_in
from foxing.recognize.choice import choose_engine


@pytest.mark.parametrize(
    ("tags", "codes"),
    [
        ("", []),
        ("DE-at", ["de"]),
        ("ger+deu,de_CH", ["de"]),
        ("fre, eng", ["fr", "en"]),
        ("gmh+qqq", ["gmh", "qqq"]),
    ],
)
def test_each_way_of_naming_a_language_gives_one_code(tags, codes):
    assert codes_in(tags) == codes


@pytest.mark.parametrize(
    ("tags", "engine"),
    [
        ("de+fr", "default"),
        ("dut,lat", "default"),
        ("chi+en", "default"),
        ("de-at+ru", "tesseract"),
        ("zh+fr", "tesseract"),
    ],
)
def test_the_default_engine_is_chosen_only_if_it_reads_every_language(tags, engine):
    assert choose_engine("auto", tags) == engine


@given(st.text(max_size=20))
def test_composed_and_decomposed_text_lose_their_accents_alike(text):
    forms = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert len({unaccented(form) for form in forms}) == 1


def test_bare_words_keep_the_letters_alone():
    assert bare_words("Saint-Étienne, ﬁn de Straße") == ["saint", "etienne", "fin", "de", "strasse"]
