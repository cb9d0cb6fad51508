import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foxing.document.reading import ReadingText
from foxing.errors import WrongCall
from foxing.language.lexicon import Lexicon, lexicon_of
from foxing.language.misreadings import Misreadings
from foxing.language.model import model_of
from foxing.language.network import Perceptron, logistic
from foxing.language.plain import PlainText
from foxing.language.stored import read_arrays
from foxing.language.suggestions import Beam, suggest
from foxing.language.trie import STEPS, Trie

WORDS = st.text("abcé", min_size=1, max_size=6)


@given(st.dictionaries(WORDS, st.floats(1e-9, 0.5), min_size=1), st.lists(WORDS))
def test_a_lexicon_is_its_dictionary(frequencies, others):
    lexicon = Lexicon.from_arrays(Lexicon.of(frequencies, {}).arrays())
    words = [*frequencies, *others]
    expected = [-math.log(frequencies[w]) if w in frequencies else math.inf for w in words]
    assert lexicon.costs(words).tolist() == pytest.approx(expected, abs=0.051)
    trie = lexicon.trie
    assert sorted(word for word, _ in trie.entries()) == sorted(frequencies)
    for word in frequencies:
        commonest = max(p for other, p in frequencies.items() if other.startswith(word[:2]))
        found = trie.cheapest[trie.nodes([word[:2]])[0]] / STEPS
        assert found == pytest.approx(-math.log(commonest), abs=0.051)


def test_the_search_undoes_edits_of_several_letters_and_keeps_the_signs():
    trie = Trie.of({"modern": 1e-3, "the": 0.05, "times": 1e-3})
    channel = Misreadings({("m", "rn"): 0.01, ("h", "li"): 0.01, (" ", ""): 0.01}, trie.alphabet)
    tokens = ["(rnodern),", "Tlietirnes", "xxxxxxx"]
    found = suggest(tokens, [45] * 3, trie, channel, Beam())
    assert [[each.text for each in one[:1]] for one in found] == [["(modern),"], ["The times"], []]


def test_shipped_lexicons_know_old_spellings_and_capitals():
    assert lexicon_of("de").costs(["theil"])[0] < -math.log(5e-5)
    assert lexicon_of("fr").costs(["avoit"])[0] < -math.log(1e-5)
    name, noun = lexicon_of("en").capital_shares(["london", "window"])
    assert name > 0.7 > 0.2 > noun


def test_a_word_fits_better_after_its_usual_neighbour():
    model = model_of("en")
    before, after = model.describe(["would", "would"]), model.describe(["be", "of"])
    usual, odd = model.fit(before.lasts, after.firsts)
    assert usual > 1 > -1 > odd


@given(st.text("abC-\n ", max_size=30).filter(lambda text: "- " not in text))
def test_plain_text_joins_words_as_the_reading_text_does(printed):
    plain = PlainText(printed)
    assert plain.text == ReadingText(printed).text
    offsets = plain.printed_offsets(np.arange(len(plain.text)))
    assert "".join(printed[offset] for offset in offsets) == plain.text


def test_the_perceptron_learns_what_no_line_can():
    rows = np.random.default_rng(0).normal(5, 3, (20_000, 2)).astype(np.float32)
    targets = ((rows[:, 0] > 5) ^ (rows[:, 1] > 5)).astype(np.float32)
    network = Perceptron.from_arrays(
        Perceptron.fit([(rows, targets)], logistic, (16,), 20).arrays()
    )
    assert np.mean((network(rows) > 0) == targets) > 0.95


def test_a_newer_model_file_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", foxing_version=2)
    with pytest.raises(WrongCall, match="newer Foxing"):
        read_arrays(tmp_path / "model.npz")
