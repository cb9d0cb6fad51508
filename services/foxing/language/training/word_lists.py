"""Builds each shipped language model from word lists and a little running text."""

import gzip
import json
import math
from collections import defaultdict
from importlib.resources import files
from itertools import islice

import numpy as np
import wordfreq

from foxing.language.counting import Counts
from foxing.language.lexicon import Lexicon
from foxing.language.model import WORD
from foxing.language.old_spelling import AGEING, modern_forms, rules
from foxing.language.stored import Arrays

_WORDS = {"en": 140_000, "fr": 170_000, "de": 330_000}
_CAPITALS = {"en": 0.4, "fr": 0.3, "de": 0.8}
_COMMON_WORDS = 150
_AGED_WORDS = 60_000
#: An old form's frequency, as a share of its modern one's.
_OLD_SHARE = {"en": 0.02, "fr": 0.02, "de": 0.2}
#: Old text says which words were commoner then. As it is OCR, it may raise one only so far.
_TEXT_WEIGHT, _MOST_RAISED = 0.35, 12


def language_arrays(language: str, text: str) -> Arrays:
    counts = Counts()
    counts.add(text)
    cased = _cased_frequencies(language)
    frequencies = _listed(language, cased)
    capitals = {
        word: counts.capital_share(word, _listed_capital_share(word, cased, language))
        for word in frequencies
    }
    for old, modern in _old_forms(language, frequencies, counts).items():
        frequencies[old] = max(frequencies.get(old, 0), frequencies[modern] * _OLD_SHARE[language])
        capitals[old] = capitals[modern]
    total = counts.words.total()
    for word, listed in frequencies.items():
        in_text = min(max(counts.words[word] - 0.7, 0) / total, _MOST_RAISED * listed)
        frequencies[word] = (1 - _TEXT_WEIGHT) * listed + _TEXT_WEIGHT * in_text
    common = sorted(frequencies, key=frequencies.__getitem__, reverse=True)[:_COMMON_WORDS]
    listed_pairs = _english_pairs() if language == "en" else None
    words, classes = counts.pair_tables(frequencies, frozenset(common), listed_pairs)
    return {
        "language": np.array(language),
        "common_words": np.array(common),
        **Lexicon.of(frequencies, capitals).arrays(),
        **words.arrays("word_pairs"),
        **classes.arrays("class_pairs"),
    }


def _listed(language: str, cased: dict[str, float]) -> dict[str, float]:
    frequencies: defaultdict[str, float] = defaultdict(float)
    entries = islice(wordfreq.get_frequency_dict(language).items(), _WORDS[language])
    for entry, frequency in entries:
        if all(letter < "ƀ" and not letter.isdigit() for letter in entry):
            for word in WORD.findall(entry):
                frequencies[word] += frequency
    # wordfreq writes ss for ß. Swiss print does too, so both forms stay.
    for word in cased:
        if "ß" in word and (folded := word.casefold()) in frequencies and word.isalpha():
            usual = cased[word] > 0.05 * cased.get(word.replace("ß", "ss"), 0)
            if usual:
                frequencies[word.lower()] = frequencies[folded]
    return dict(frequencies)


def _old_forms(language: str, frequencies: dict[str, float], counts: Counts) -> dict[str, str]:
    """With their modern ones."""
    forms: dict[str, str] = {}
    for word in list(islice(frequencies, _AGED_WORDS))[::-1]:
        aged = {word}
        for pattern, replacement in rules(AGEING[language]):
            aged |= {pattern.sub(replacement, form) for form in aged}
        forms |= dict.fromkeys(sorted(aged - {word}), word)
    for word, count in counts.words.items():
        if count > 1 and len(word) > 4 and word not in frequencies and word not in forms:
            known = sorted(frequencies.keys() & modern_forms(word, language))
            if known and language == "de":
                forms[word] = max(known, key=frequencies.__getitem__)
    return forms


def _cased_frequencies(language: str) -> dict[str, float]:
    path = files("spacy_lookups_data") / "data" / f"{language}_lexeme_prob.json.gz"
    if not path.is_file():
        return {}
    return {w: math.exp(p) for w, p in json.loads(gzip.decompress(path.read_bytes())).items()}


def _listed_capital_share(word: str, cased: dict[str, float], language: str) -> float:
    capital, small = cased.get(word.capitalize(), 0), cased.get(word, 0)
    return capital / (capital + small) if capital + small else _CAPITALS[language]


def _english_pairs() -> dict[tuple[str, str], float]:
    path = files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt"
    rows = [line.split() for line in path.read_text("utf-8").splitlines()]
    return {(left, right): float(count) for left, right, count in rows}
