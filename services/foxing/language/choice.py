"""Which language a text is judged under."""

import numpy as np

from foxing.document.languages import codes_in
from foxing.language.lexicon import lexicon_of
from foxing.language.model import WORD
from foxing.language.spelling import shipped_spelling
from foxing.language.stored import LANGUAGES

_SAMPLES, _SAMPLE_LENGTH = 6, 100
# A language's commonest words make up half of its prose, and a fair share even of very bad OCR.
_COMMON = 7.0
_SOME, _MANY = 0.15, 0.4
_ENOUGH_WORDS = 30


def language_for(text: str, asked: str = "") -> str:
    """An ISO 639 code; "" if the text is too short or garbled to tell.

    It is the one asked for, unless the text is clearly in another, as some pages of most
    collections are.
    """
    codes = codes_in(asked)
    asked = codes[0] if len(codes) == 1 else ""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    starts = range(0, len(text), step)
    reach = min(step, 4 * _SAMPLE_LENGTH)
    words = WORD.findall("".join(text[start : start + reach] for start in starts).lower())
    if asked and (
        asked not in LANGUAGES or len(words) < _ENOUGH_WORDS or _common_share(words, asked) > _SOME
    ):
        return asked
    sample = "".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    spelt = shipped_spelling().language_of(sample)
    if spelt in LANGUAGES:
        return spelt
    shares = {language: _common_share(words, language) for language in LANGUAGES}
    best, second = sorted(shares, key=shares.__getitem__, reverse=True)[:2]
    if len(words) > 3 and shares[best] > max(_MANY if spelt else _SOME, 1.5 * shares[second]):
        return best
    return spelt or asked


def _common_share(words: list[str], language: str) -> float:
    lexicon = lexicon_of(language)
    assert lexicon
    common = lexicon.costs([word for word in words if len(word) > 1]) < _COMMON
    return float(np.mean(common)) if len(common) else 0.0
