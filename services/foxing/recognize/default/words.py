"""Parts a line's reading into words, and finds each one's box."""

import bisect
import math
import re

import numpy as np

from foxing.document.builder import WordText
from foxing.recognize.default import strips
from foxing.recognize.default.decoding import Reading
from foxing.recognize.default.languages import IDEOGRAPH
from foxing.recognize.default.strips import Ink
from foxing.recognize.layout.lines import TextLine

# Each ideograph or kana is a word, so that an entity among them gets a box of its own.
_WORD = re.compile(rf"{IDEOGRAPH.pattern}|(?:(?!{IDEOGRAPH.pattern})[^ ])+")
_LETTERS = re.compile(r"[^\W\d_]{4,}")


def locate_words(
    reading: Reading, strip: Ink, line: TextLine
) -> tuple[list[WordText], tuple[float, float]]:
    """The words, and the fractions of the line's length at which they begin and end.

    The network says only roughly where a character is, so a word ends at the blank in the ink.
    """
    words = _words(reading.characters)
    width = strip.shape[1]
    inked = strip[strips.BASELINE - 3 * strips.X_HEIGHT // 2 : strips.BASELINE + 2].max(0) > 0.4
    edges = np.flatnonzero(np.diff(inked, prepend=True, append=True)).tolist()
    blanks = list(zip(edges[::2], edges[1::2], strict=True))
    firsts = [reading.places[word[0]] * width for word in words]
    lasts = [reading.places[word[-1]] * width for word in words]
    reach = 1.5 * strips.X_HEIGHT
    starts = [_widest(blanks, firsts[0] - reach, firsts[0])[1]]
    ends = []
    for last, first in zip(lasts, firsts[1:], strict=False):
        end, start = _widest(blanks, last, first)
        ends.append(end)
        starts.append(start)
    ends.append(_widest(blanks, lasts[-1], lasts[-1] + reach)[0])
    ends = [max(end, start + strips.FRAME) / width for start, end in zip(starts, ends, strict=True)]
    starts = [start / width for start in starts]
    texts = [_in_one_case("".join(reading.characters[word.start : word.stop])) for word in words]
    if 2 * sum(map(str.isupper, texts)) < len(texts):
        texts = [
            text.capitalize() if _has_large_initial(text, strip, start, end) else text
            for text, start, end in zip(texts, starts, ends, strict=True)
        ]
    located = [
        WordText(
            text,
            box,
            min(reading.confidences[word[0] : word[-1] + 1]),
            spaced=reading.characters[word[0] - 1] == " ",
        )
        for text, word, box in zip(texts, words, line.boxes(starts, ends), strict=True)
    ]
    return located, (starts[0], ends[-1])


def _words(characters: list[str]) -> list[range]:
    return [range(*word.span()) for word in _WORD.finditer("".join(c[0] for c in characters))]


def _in_one_case(word: str) -> str:
    """Small capitals come out as a jumble of both cases, such as "CRoYANcES"."""

    def settled(letters: re.Match[str]) -> str:
        rest = letters[0][1:]
        capitals = sum(map(str.isupper, rest))
        jumbled = capitals >= max(2, 0.4 * len(rest)) and not letters[0].startswith(("Mc", "Mac"))
        plural = rest[:-1].isupper() and len(rest) < 4
        return letters[0].upper() if jumbled and not plural and "ß" not in rest else letters[0]

    return word if word[1:].islower() else _LETTERS.sub(settled, word)


def _has_large_initial(word: str, strip: Ink, start: float, end: float) -> bool:
    """Whether a word is one capital and then small capitals, as names are in running text."""
    if not (word.isupper() and len(word) > 2 and word[:3].isalpha()):
        return False
    left, right = int(start * strip.shape[1]), int(end * strip.shape[1])
    top = strips.BASELINE - strips.X_HEIGHT
    tall = strip[top - 5 : top - 2, left:right].max(axis=0) > 0.5
    initial = strips.X_HEIGHT * 3 // 2
    return bool(tall[:initial].any() and len(tall) > initial and tall[initial:].mean() < 0.12)


def _widest(blanks: list[tuple[int, int]], left: float, right: float) -> tuple[float, float]:
    first = bisect.bisect_left(blanks, left, key=lambda blank: blank[1])
    within = blanks[first : bisect.bisect_right(blanks, (right, math.inf))]
    middle = (left + right) / 2
    return max(within, key=lambda b: min(b[1], right) - max(b[0], left), default=(middle, middle))
