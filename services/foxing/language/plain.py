"""A text as the language models take it: words whole, and letters in their plain forms."""

import re
import unicodedata
from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from foxing.document.profiles import profile_named
from foxing.document.reading import HYPHENS, Break, breaks

# These keep the text's length.
_SAME_LENGTH = str.maketrans(
    {"ſ": "s", "ꝛ": "r", "\0": "\ufffd"}
    | dict.fromkeys("’‘ʼ", "'")
    | dict.fromkeys("\u2010\u2011\u2e17¬", "-")
)
_LETTER_FORM = re.compile(r"[^\W\d][\u0300-\u036f]+|[ﬀ-ﬆĳĲ\ue000-\uf8ff]")
# Where lines were run together, a broken word keeps its hyphen and gains a space.
_FLAT_BREAK = re.compile(
    rf"(?<=[^\W\d])[{HYPHENS}] (?!(?:und|oder|and|or|et|ou)\b)(?=[a-zß-ÿſ])|(?<=\w)\u00ad (?=\w)"
)


class PlainText:
    def __init__(self, printed: str) -> None:
        fold = profile_named("historical").fold
        found = [
            *breaks(printed),
            *(Break(*match.span(), "") for match in _FLAT_BREAK.finditer(printed)),
            *(Break(*m.span(), _unmarked(fold(m[0]))) for m in _LETTER_FORM.finditer(printed)),
        ]
        pieces, done, length = [], 0, 0
        # Each stretch that was replaced: its span here, and in the printed text.
        self._replaced = [(-1, -1, -1, -1)]
        for start, end, replacement in sorted(found):
            if start >= done:
                pieces += [printed[done:start], replacement]
                here = length + start - done
                done, length = end, here + len(replacement)
                self._replaced.append((here, length, start, end))
        self.text = "".join([*pieces, printed[done:]]).translate(_SAME_LENGTH)

    def printed_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span lies in the printed text; None if it begins or ends inside a ligature."""
        first = self._printed_offset(start, after_breaks=True)
        last = self._printed_offset(end, after_breaks=start == end)
        return None if first is None or last is None else (first, last)

    def printed_offsets(self, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
        """Where each of these characters is printed."""
        starts, ends, printed_starts, printed_ends = np.transpose(self._replaced)
        last = np.searchsorted(starts, offsets, "right") - 1
        after = printed_ends[last] + offsets - ends[last]
        return np.asarray(np.where(offsets < ends[last], printed_starts[last], after), np.intp)

    def _printed_offset(self, offset: int, after_breaks: bool) -> int | None:
        key = (offset, offset + 1) if after_breaks else (offset, -1)
        _, end, _, printed_end = self._replaced[bisect_right(self._replaced, key) - 1]
        return printed_end + offset - end if offset >= end else None


def _unmarked(letters: str) -> str:
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
