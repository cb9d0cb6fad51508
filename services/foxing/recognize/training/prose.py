"""Made-up text for rendered lines: real words of many languages, with figures and punctuation."""

import itertools
import random
from collections.abc import Iterable

import wordfreq

from foxing.recognize.default.alphabet import ALPHABET

_LANGUAGES = (
    {"en": 24, "fr": 20, "de": 16, "cs": 6, "sk": 5, "da": 5, "pl": 3, "hu": 3, "it": 3, "es": 3}
    | dict.fromkeys(("nl", "pt", "sv", "ro", "tr"), 1.5)
    | dict.fromkeys(("fi", "lt", "lv", "is", "sh", "ca"), 0.8)
)
_SINGLE = [character for character in ALPHABET if len(character) == 1 and character != " "]
_FIGURES = (
    *("#", "##", "##", "###", "1###", "18##", "19##", "#.", "##.", "#)", "(##)", "###.###", "#,##"),
    *("##.#.19##", "##/##", "#-##", "##%", "£##", "$#.##", "§ ##", "n° ###", "N° ##", "[#]", "#°"),
    *(
        "#,###",
        "#.###.",
        "#.###",
        "#½",
        "#¼",
        "#¾",
        "##:##",
        "#th",
        "#er",
        "##e",
        "# × ##",
        "## €",
        "+#",
        "#=#",
    ),
    *("I", "II.", "III", "IV", "VI.", "XII", "XIX", "XVIII", "&", "&", "—", "–", "-", "*", "...."),
)
_ENDINGS = (*",,,,,,,,,,.......;;::!?-", "...", ".)", ".—", "*", " ;", " :", " !", " ?", ".-", "/")
_BRACKETS = ("()", "()", "()", "[]", '""', '""', "“”", "“”", "„“", "‘’", "''", "«»", ("« ", " »"))


class Prose:
    def __init__(self, transcriptions: Iterable[str]) -> None:
        """`transcriptions` add the old spellings and the Latin that modern word lists lack."""
        known = set(_SINGLE)
        self._words: dict[str, tuple[list[str], list[float]]] = {}
        for language in _LANGUAGES:
            words = [w for w in wordfreq.top_n_list(language, 40_000) if known.issuperset(w)]
            # Flatter than real text, in which a few short words would take most of the training.
            weights = ((rank + 3) ** -0.85 for rank in range(len(words)))
            self._words[language] = (words, list(itertools.accumulate(weights)))
        self._old = sorted({word for text in transcriptions for word in text.split()})

    def line(self, chance: random.Random, length: int, language: str = "") -> str:
        language = language or chance.choices(list(_LANGUAGES), list(_LANGUAGES.values()))[0]
        figures = chance.choice((0.02, 0.03, 0.08, 0.35))
        capitals = chance.choice((0.1, 0.15, 0.5)) + 0.15 * (language == "de")
        text = self._word(chance, language, figures, capitals)
        while len(text) < length:
            joint = chance.choices((" ", "-", "—"), (100, 1.5, 0.3))[0]
            text += joint + self._word(chance, language, figures, capitals)
        if chance.random() < 0.15 and text[-5:].isalpha() and len(text) > 8:
            text = text[:-2] + "-"
        return text.upper() if chance.random() < 0.07 else text

    def _word(self, chance: random.Random, language: str, figures: float, capitals: float) -> str:
        kind = chance.random()
        if kind < figures:
            pattern = chance.choice(_FIGURES)
            word = "".join(chance.choice("0123456789") if c == "#" else c for c in pattern)
        elif kind > 0.985:
            word = "".join(chance.choices(_SINGLE, k=chance.randint(1, 4)))
        elif kind > 0.97:
            word = chance.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + "."
        elif kind > 0.91:
            word = chance.choice(self._old)
        else:
            words, weights = self._words[language]
            word = chance.choices(words, cum_weights=weights)[0]
            if language == "de" and chance.random() < 0.3:
                word = word.replace("ss", "ß")
            if chance.random() < capitals:
                word = word.upper() if chance.random() < 0.1 else word.capitalize()
            if language in ("fr", "it") and word[0] in "aeéiouAE" and chance.random() < 0.3:
                word = chance.choice(("l'", "d'", "qu'", "s'", "n'", "L'")) + word
        if chance.random() < 0.025:
            pair = chance.choice(_BRACKETS)
            word = pair[0] + word + pair[1]
        return word + chance.choice(_ENDINGS) if chance.random() < 0.16 else word
