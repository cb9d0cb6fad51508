"""KaMI's transforms: the counts again, with digits, case, punctuation or diacritics ignored."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable

from foxing.document.edits import count_edits, fewest_edits
from foxing.document.scores import add_edits
from foxing.v1.score_pb2 import Scores

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_COMBINING = re.compile("[\u0300-\u036f]")
# KaMI removes diacritics by spelling everything in ASCII, which also changes these.
_SPELLINGS = str.maketrans(
    dict(zip("øØłŁđĐðÐı‘’“”„–", 'oOlLdDdDi\'\'"""-', strict=True))
    | {"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE", "ß": "ss", "þ": "th", "Þ": "Th"}
    | {"£": "PS", "€": "EUR", "°": "deg", "§": "SS", "«": "", "»": "", "—": ""}
)


def _without_diacritics(text: str) -> str:
    text = _COMBINING.sub("", unicodedata.normalize("NFKD", text)).translate(_SPELLINGS)
    return re.sub("<{2,}|>{2,}|-{2,}", "", text)


_SINGLE: dict[str, Callable[[str], str]] = {
    "no_digits": lambda text: re.sub(r"\d", "", text),
    "uppercase": str.upper,
    "lowercase": str.lower,
    "no_punctuation": lambda text: _PUNCTUATION.sub("", text),
    "no_diacritics": _without_diacritics,
}


def _all(text: str) -> str:
    for transform in _SINGLE.values():
        text = transform(text)
    return text


TRANSFORMS = _SINGLE | {"all": _all}


def count_transformed(scores: Scores, pairs: Iterable[tuple[str, str]]) -> None:
    for pair in pairs:
        for name, transform in TRANSFORMS.items():
            reference, output = map(transform, pair)
            counts = scores.transformed[name]
            edits = fewest_edits(reference, output)
            add_edits(counts.characters, count_edits(edits, len(reference)))
            words = reference.split()
            add_edits(counts.words, count_edits(fewest_edits(words, output.split()), len(words)))
