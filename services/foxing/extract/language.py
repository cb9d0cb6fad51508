"""A text's language and scripts."""

import unicodedata
from collections import Counter

import pycld2
import regex

# The detector refuses a text that holds any of these.
_NOT_TEXT = regex.compile(r"[\p{Cc}\p{Cn}\p{Co}\p{Cs}]")
_ENOUGH_CHARACTERS = 20_000
# The detector still uses codes that ISO has withdrawn.
_ISO_CODES = {"iw": "he", "jw": "jv", "un": ""}


def language_of(text: str) -> str:
    """An ISO 639 code, or "" where the text is too short or too garbled to tell."""
    sample = _NOT_TEXT.sub(" ", text[:_ENOUGH_CHARACTERS])
    reliable, _, languages = pycld2.detect(sample, isPlainText=True)
    code: str = languages[0][1].partition("-")[0]
    return _ISO_CODES.get(code, code) if reliable and code != "xx" else ""


def script_shares(text: str) -> dict[str, float]:
    """Of its letters, by the first word of their Unicode names: Latin, Cyrillic, Cjk."""
    letters: Counter[str] = Counter()
    for letter, count in Counter(text).items():
        if unicodedata.category(letter) in ("Lu", "Ll", "Lo"):
            plain = unicodedata.normalize("NFKC", letter)[0]
            letters[unicodedata.name(plain, "Other").split()[0].capitalize()] += count
    return {script: count / letters.total() for script, count in letters.most_common()}
