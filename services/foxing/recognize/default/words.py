"""Parts a line's reading into words, and finds each one's box."""

import itertools

import numpy as np

from foxing.document.builder import WordText
from foxing.recognize.default import strips
from foxing.recognize.default.reader import Reading
from foxing.recognize.default.strips import Ink
from foxing.recognize.layout.lines import TextLine


def locate_words(
    reading: Reading, strip: Ink, line: TextLine
) -> tuple[list[WordText], tuple[float, float]]:
    """The words, and the fractions of the line's length at which they begin and end.

    The network says only roughly where a character is, so a word ends at the blank in the ink.
    """
    runs = itertools.groupby(range(len(reading.characters)), lambda i: reading.characters[i] == " ")
    words = [list(members) for space, members in runs if not space]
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
    located = [
        WordText(
            "".join(reading.characters[index] for index in word),
            line.box(start / width, max(end, start + strips.FRAME) / width),
            min(reading.confidences[index] for index in word),
        )
        for word, start, end in zip(words, starts, ends, strict=True)
    ]
    return located, (starts[0] / width, max(ends[-1], starts[-1] + strips.FRAME) / width)


def _widest(blanks: list[tuple[int, int]], left: float, right: float) -> tuple[float, float]:
    within = [blank for blank in blanks if blank[1] >= left and blank[0] <= right]
    middle = (left + right) / 2
    return max(within, key=lambda b: min(b[1], right) - max(b[0], left), default=(middle, middle))
