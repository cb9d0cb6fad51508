import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.language.spelling import Spelling
from foxing.recognize.default.alphabet import ALPHABET, harmonise
from foxing.recognize.default.candidates import log_likelihoods
from foxing.recognize.default.decoding import decode_page

ENGLISH = "the keeper of the light was waiting for the weather to change"
SPELLING = Spelling()


def frames(*steps):
    """A step is plain text, or the chances of the rivals for one character."""
    rows = []
    for step in steps:
        for rivals in [step] if isinstance(step, dict) else ({letter: 1} for letter in step):
            rows += [np.zeros(len(ALPHABET)), np.eye(len(ALPHABET))[0]]
            rows[-2][[ALPHABET.index(letter) for letter in rivals]] = list(rivals.values())
    return np.array(rows, np.float32)


def read(line, context=ENGLISH, second_reader=None):
    return decode_page([line, frames(context)], ALPHABET, SPELLING, second_reader)[0]


def test_the_pages_language_settles_a_doubt():
    word = frames("wa", {"t": 0.5, "s": 0.5}, {"": 0.5, "s": 0.5}, "er")
    assert read(word).text == "water"
    assert read(word, "der Wärter des Leuchtturms wartete auf besseres Wetter").text == "wasser"


def test_a_misprint_that_is_plainly_there_is_kept():
    assert read(frames("the wcather")).text == "the wcather"


def test_only_doubtful_words_are_read_again_and_the_second_reader_can_win():
    asked = []

    def second_reader(line, start, end):
        asked.append((line, round(start, 1), round(end, 1)))
        return frames("1873")

    line = frames("built 18", {"1": 0.6, "7": 0.4}, "3")
    assert read(line).text == "built 1813"
    assert read(line, second_reader=second_reader).text == "built 1873"
    assert asked == [(0, 0.5, 1.0)]


def test_a_doubtful_character_has_a_lower_confidence():
    confidences = read(frames("18", {"1": 0.6, "7": 0.4}, "3")).confidences
    assert confidences == pytest.approx([1, 1, 0.6, 1], abs=0.01)


@given(
    st.lists(st.lists(st.integers(1, 2), max_size=3), min_size=1, max_size=3), st.integers(0, 99)
)
def test_likelihoods_are_the_sums_over_all_paths(readings, seed):
    chances = np.random.default_rng(seed).dirichlet([2, 2, 2], 5).astype(np.float32)
    expected = np.zeros(len(readings))
    for path in itertools.product(range(3), repeat=5):
        spelt = [index for index, _ in itertools.groupby(path) if index]
        expected += chances[range(5), path].prod() * np.array([spelt == r for r in readings])
    assert np.exp(log_likelihoods(chances, readings)) == pytest.approx(expected, rel=0.01)


def test_transcriptions_are_brought_to_one_convention():
    assert harmonise("Waſſer⸗  ﬁne\u0301e¬") == "Wasser- finée-"
