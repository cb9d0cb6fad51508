"""Tells text from what only looked like a line: ornaments, stamps, show-through, handwriting."""

import re

from foxing.recognize.default.decoding import Reading

_SURE, _POSSIBLE, _POSSIBLE_IF_LONG = 0.9, 0.7, 0.55
_LONG = 20
_WORDLIKE = re.compile(r"[^\W_]{3,}|^\W*\d+\W*$")


def is_text(reading: Reading) -> bool:
    """A doubtful line counts if it is mostly words or figures."""
    text = reading.text.strip()
    if not text or reading.confidence < (_POSSIBLE if len(text) < _LONG else _POSSIBLE_IF_LONG):
        return False
    if reading.confidence >= _SURE and (len(text) > 2 or any(map(str.isalnum, text))):
        return True
    return sum(map(len, _WORDLIKE.findall(text))) >= 0.5 * len(text.replace(" ", ""))
