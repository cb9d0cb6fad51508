"""A misread text against its reference, token by token."""

import re

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from foxing.document.edits import fewest_edits, join_touching
from foxing.language.plain import PlainText

# Transcribers differ in these, so they are not errors.
_CONVENTIONS = str.maketrans(
    {"\n": " "} | dict.fromkeys("“”„«»", '"') | dict.fromkeys("—–", "-") | {"‚": "'"}
)
_BY_A_SIGN = re.compile(r' ?[-,.;:!?()\[\]"] ?')
_CONTEXT = 12
#: A longer run of errors is a lost line or a wrong order, which no token betrays.
_LONGEST_RUN = 15


class Labels:
    def __init__(self, reference: str, plain: str) -> None:
        """`plain` is a `PlainText.text`, to which all offsets refer."""
        self._reference = PlainText(reference).text.translate(_CONVENTIONS)
        self._text = text = plain.translate(_CONVENTIONS)
        #: The edits at each character.
        self._edits = np.zeros(len(text) + 1, np.float32)
        growth = np.zeros(len(text) + 1, np.intp)
        for start, end, first, last in join_touching(fewest_edits(self._reference, text)):
            growth[last] += (end - start) - (last - first)
            size = max(end - start, last - first)
            spacing = not (self._reference[start:end] + text[first:last]).strip()
            near = text[max(first - 1, 0) : last + 1]
            if not (spacing and (_BY_A_SIGN.search(near) or "  " in near)):
                size = min(size, max(last - first, _LONGEST_RUN))
                self._edits[first : max(last, first + 1)] += size / max(last - first, 1)
        self._in_reference = np.arange(len(text) + 1) + np.cumsum(growth)

    def edits_from(self, starts: NDArray[np.intp]) -> NDArray[np.float32]:
        """From each start to the next."""
        return np.add.reduceat(self._edits, starts)

    def benefit(self, start: int, end: int, replacement: str) -> float:
        """1 if each character that the replacement changes is a repair, and 0 if each is harm."""
        text, replacement = self._text, replacement.translate(_CONVENTIONS)
        first, last = max(start - _CONTEXT, 0), min(end + _CONTEXT, len(text))
        right = self._reference[max(self._in_reference[first], 0) : self._in_reference[last]]
        old, new = text[first:last], text[first:start] + replacement + text[end:last]
        old, new, right = (" ".join(each.split()) for each in (old, new, right))
        gain = Levenshtein.distance(old, right) - Levenshtein.distance(new, right)
        return 0.5 + 0.5 * gain / max(Levenshtein.distance(old, new), 1)
