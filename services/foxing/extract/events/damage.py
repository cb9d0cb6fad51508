"""How badly OCR has damaged a text, judged by marks that print seldom has, in any language."""

import regex

_MARKS = regex.compile(
    r"""(?V1)(?x)
    \p{Ll}[\p{Lu}\d] | \d\p{Ll}{3}               # a capital or a digit inside a word
    | \p{Ll}[^\w\s\p{Pd}'’./]\p{Ll}              # punctuation inside one
    | [{}<>\\^~*+=#@]                            # stray symbols
    | \s[.,:;](?=\S)                              # punctuation before a word
    | \p{Ll}{5}\.\ \p{Ll}                         # a full stop inside a sentence
    | \ [^\w\s\p{Pd}«»:;!?&]\                     # a speck between words
    | \p{Han}\ +\p{Han}(?=\ *[^\p{Han}\s，。、])  # specks among Chinese characters
    """
)
# Marks in a thousand characters.
_CLEAN, _ILLEGIBLE = 1.5, 8
_UNSEEN_CHARACTERS = 300


def damage_of(text: str) -> float:
    """From 0 for clean text to 1 for text with about one character in five wrong."""
    rate = 1000 * len(_MARKS.findall(text)) / (len(text) + _UNSEEN_CHARACTERS)
    return min(max((rate - _CLEAN) / (_ILLEGIBLE - _CLEAN), 0), 1)
