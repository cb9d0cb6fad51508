"""How likely a string is to be a real word of the collection's languages."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from foxing.language.lexicon import lexicon_of
from foxing.language.stored import LANGUAGES

_UNFOLDED = {"de": ("ss", "ß"), "fr": ("oe", "œ")}
_SMALLEST_LANGUAGE = 0.03
# The share of running words that a lexicon lacks: names, old spellings and rare forms.
_UNLISTED = 0.05
_MISREAD = 0.25
_NUMBERS = 0.02
# Runs of letters underrate long real words, and the wrecks of words that no rival accounts for.
_FLATTENING, _STRAY = 0.7, 0.01
_SMOOTHING = 8
_ALPHABET = 40
_REMEMBERED = 200_000


def languages_of(commonest: Mapping[str, int]) -> dict[str, float]:
    """The share of the text in each language with a lexicon. The rest is in other languages."""
    words = [word for word in commonest if word.isalpha()]
    if not words:
        return {}
    counts = np.array([commonest[word] for word in words])
    frequencies = np.array([_listed_in(code, words) for code in LANGUAGES])
    # A lexicon also lists the commonest words of other languages, but as rare ones.
    fitting = frequencies.max(0) * counts.sum() * 100 > counts - 1
    shares = np.bincount(frequencies.argmax(0), counts * fitting) / counts.sum()
    return {LANGUAGES[at]: float(s) for at, s in enumerate(shares) if s >= _SMALLEST_LANGUAGE}


def _listed_in(language: str, words: Sequence[str]) -> NDArray[np.float64]:
    lexicon = lexicon_of(language)
    assert lexicon, "it is one of the shipped languages"
    # Folding has undone these letters, and a lexicon may keep them.
    forms = [word.replace(*_UNFOLDED.get(language, ("", ""))) for word in words]
    if forms == words:
        return np.exp(-lexicon.costs(words))
    return np.asarray(np.exp(-lexicon.costs([*words, *forms]).reshape(2, -1).min(0)))


def letter_runs(words: Iterable[str]) -> dict[str, int]:
    """Counts of one to three letters in a row, with a space for either end of a word."""
    text = "  " + "  ".join(words) + " "
    triples = Counter(map("".join, zip(text, text[1:], text[2:], strict=False)))
    runs = Counter[str]()
    for triple, count in triples.items():
        if not triple.endswith("  "):
            for start in range(3):
                runs[triple[start:]] += count
                runs[triple[start:2] + "?"] += count
    return dict(runs)


class Language:
    """Lexicons, and for what they lack, the way that the collection's own words are spelt."""

    def __init__(self, languages: Mapping[str, float], runs: Mapping[str, int]) -> None:
        self._languages = languages
        self._listed: dict[str, float] = {}
        # The share of running words that no lexicon is expected to list.
        self._unlisted = max(_UNLISTED, 1 - sum(languages.values()))
        #: The share that seems to be in other languages, and not merely misread.
        self.without_lexicon = max(0, self._unlisted - _MISREAD)
        self._runs = runs
        self._next_letter = functools.lru_cache(maxsize=1 << 16)(self._last_of)

    def frequency(self, word: str) -> float:
        """The share of running words that would be this one, if all were read right."""
        if word.isdigit():
            return _NUMBERS * 0.2 ** len(word)
        spelt, padded = 1.0, f"  {word} "
        for start in range(len(word) + 1):
            spelt *= self._next_letter(padded[start : start + 3])
        return self.listed(word) + self._unlisted * _STRAY * math.pow(spelt, _FLATTENING)

    def listed(self, word: str) -> float:
        """Its frequency by the lexicons alone."""
        if word not in self._listed:
            self.look_up([word])
        return self._listed[word]

    def look_up(self, words: Iterable[str]) -> None:
        """Many words at once cost little more than one, and later questions about them nothing."""
        if len(self._listed) > _REMEMBERED:
            self._listed.clear()
        if new := [word for word in set(words) if word not in self._listed]:
            parts = (share * _listed_in(code, new) for code, share in self._languages.items())
            self._listed.update(zip(new, sum(parts, np.zeros(len(new))).tolist(), strict=True))

    def _last_of(self, triple: str) -> float:
        chance, count = 1 / _ALPHABET, self._runs.get
        for run in (triple[2:], triple[1:], triple):
            chance = (count(run, 0) + _SMOOTHING * chance) / (count(run[:-1] + "?", 0) + _SMOOTHING)
        return chance
