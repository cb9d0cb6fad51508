"""Profiles: the named ways to fold two texts and cut them into characters and words."""

import functools
import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from foxing.document.reading import ReadingText
from foxing.errors import WrongCall

DEFAULT_PROFILE = "strict"


class Profile(NamedTuple):
    name: str
    fold: Callable[[str], str]
    characters: Callable[[str], Sequence[str]]
    words: Callable[[str], list[str]]
    #: Whether scores are also given under each of KaMI's transforms.
    transformed: bool = False


# Byte-order and direction marks.
_INVISIBLE = re.compile("[\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")


def _strict(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


_LETTER_FORMS = {
    **{form: unicodedata.normalize("NFKC", form) for form in "ſﬀﬁﬂﬃﬄﬅﬆĳĲ…"},
    "œ": "oe",
    "Œ": "Oe",
    "ꝛ": "r",
    "\u0364": "\u0308",  # the small e above a vowel is an umlaut
    # The Medieval Unicode Font Initiative's private code points, which German ground truth uses.
    "\ue42c": "ä",
    "\ue644": "ö",
    "\ue72b": "ü",
    "\ueada": "st",
    "\ueba2": "si",
    "\ueba6": "ss",
    "\ueba7": "ssi",
    "\ueec4": "ck",
    "\ueec5": "ct",
    "\ueedc": "tz",
    "\uf4f9": "ll",
    "\uf502": "ch",
}
_MARKS = {
    **dict.fromkeys("‘’‚‛‹›`´′ʼ", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("\u2010\u2011\u2012–—―−\u2e17¬", "-"),
}
_OPTIONAL_SPACE = re.compile(r' (?=[-,.;:!?)\]"])|(?<=[-(\["]) ')


def _replace(text: str, table: dict[str, str]) -> str:
    for old, new in table.items():
        text = text.replace(old, new)
    return text


def _historical(text: str) -> str:
    text = _strict(_replace(text, _LETTER_FORMS))
    # Blank lines and page breaks must not keep the halves of a word apart.
    text = "\n".join(filter(None, map(str.strip, text.splitlines())))
    text = _replace(ReadingText(text).text, _MARKS).replace("''", '"')
    return _OPTIONAL_SPACE.sub("", " ".join(text.split()))


_GRAPHEME = regex.compile(r"\X")
_PIECE = re.compile(r".{1,65536}[^ ]*", re.DOTALL)
_JOINER = regex.compile(r"[^\p{GCB=Other}\p{GCB=Control}\n]")


def graphemes(text: str) -> Sequence[str]:
    """The text itself where each code point stands alone, as in most text after NFC."""
    if len(text) > 1 and _JOINER.search("".join(set(text))):
        # A piece at a time and interned, or a book would be a million separate strings.
        clusters: list[str] = []
        for piece in _PIECE.findall(text):
            clusters += map(sys.intern, _GRAPHEME.findall(piece))
        return clusters
    return text


@functools.cache
def _word_pattern() -> regex.Pattern[str]:
    # Unicode's word rules (UAX 29), less the segments with no letter or digit. Private code points
    # count as letters, since ground truth uses them for ligatures.
    letter = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{Co}]"
    digit = r"\p{WB=Numeric}"
    marks = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]*+"
    between = r"\p{WB=MidNumLet}'"
    return regex.compile(
        rf"(?:{letter}++{marks}(?:[\p{{WB=MidLetter}}{between}]{marks}(?={letter}))?"
        rf"|{digit}++{marks}(?:[\p{{WB=MidNum}}{between}]{marks}(?={digit}))?"
        rf"|\p{{WB=ExtendNumLet}}++{marks})++"
        rf"|(?:\p{{WB=Katakana}}{marks})++|[\p{{L}}\p{{N}}]{marks}"
    )


def unicode_words(text: str) -> list[str]:
    # Tokens repeat, and most are letters alone, so each is cut only once.
    tokens = text.split()
    cut = {token: _words_of(token) for token in set(tokens)}
    return [word for token in tokens for word in cut[token]]


def _words_of(token: str) -> list[str]:
    if token.isascii() and token.isalnum():
        return [token]
    return [word for word in _word_pattern().findall(token) if word.strip("_")]


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("strict", _strict, graphemes, unicode_words),
        Profile("historical", _historical, graphemes, unicode_words),
        Profile("kami", str, str, str.split, transformed=True),
        Profile("kami-crlf", lambda text: text.replace("\n", "\r\n"), str, str.split, True),
    )
}


def profile_named(name: str) -> Profile:
    """An empty name is the default."""
    try:
        return PROFILES[name or DEFAULT_PROFILE]
    except KeyError:
        raise WrongCall(f"no profile is named {name!r}; choose {', '.join(PROFILES)}") from None
