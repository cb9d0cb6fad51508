"""Parts a line's characters into words, in the order in which they are read."""

import itertools
import re
import unicodedata
from collections.abc import Callable

import numpy as np

from foxing.document.builder import WordText
from foxing.errors import needs_extra
from foxing.recognize.default.decoding import Reading
from foxing.recognize.default.strips import Ink
from foxing.v1.document_pb2 import Box

#: The box of a stretch of the line, given as fractions of its length.
Locate = Callable[[float, float], Box]


def words_of(reading: Reading, ink: Ink, locate: Locate) -> list[WordText]:
    text, order = _logical_order(reading.text)
    extents = _extents(reading, ink)
    words = []
    for match in re.finditer(r"\S+", text):
        members = order[match.start() : match.end()]
        starts, ends = zip(*(extents[index] for index in members), strict=True)
        words.append(
            WordText(
                # Many models write a letter and its accent apart.
                unicodedata.normalize("NFC", match[0]),
                locate(min(starts), max(ends)),
                min(reading.confidences[index] for index in members),
            )
        )
    return words


def _logical_order(shown: str) -> tuple[str, list[int]]:
    """The text as it is read, and where each of its characters stands in `shown`."""
    if not any(unicodedata.bidirectional(character) in ("R", "AL") for character in shown):
        return shown, list(range(len(shown)))
    # The same reordering as the model was trained with. This part of kraken needs no PyTorch.
    with needs_extra("kraken", "Reading from right to left"):
        from kraken.lib.bidi import get_display_map
    text, order = get_display_map(shown)
    return text, order


def _extents(reading: Reading, ink: Ink) -> list[tuple[float, float]]:
    """For each character, where its word begins and ends on the line.

    The network says only roughly where a character is, so words end at the widest blank between.
    """
    height, width = ink.shape
    inked = ink[height // 4 : height * 3 // 4].max(axis=0) > 0.4
    edges = (np.flatnonzero(np.diff(inked, prepend=True, append=True)) / width).tolist()
    blanks = list(zip(edges[::2], edges[1::2], strict=True))

    def blank_between(left: float, right: float, otherwise: float) -> tuple[float, float]:
        near = (blank for blank in blanks if blank[1] >= left and blank[0] <= right)
        return max(near, key=lambda blank: blank[1] - blank[0], default=(otherwise, otherwise))

    places = reading.places
    words = [match.span() for match in re.finditer(r"\S+", reading.text)]
    if not words:
        return []
    gaps = [blank_between(0, 0, otherwise=0)]
    for (_, end), (start, _) in itertools.pairwise(words):
        left, right = places[end - 1], places[start]
        gaps.append(blank_between(left, right, otherwise=(left + right) / 2))
    gaps.append(blank_between(1, 1, otherwise=1))
    extents = [(0.0, 0.0)] * len(places)
    least = height / 8 / width
    for (start, end), (before, after) in zip(words, itertools.pairwise(gaps), strict=True):
        left = max(min(before[1], places[start], 1 - least), 0)
        extents[start:end] = [(left, min(max(after[0], left + least), 1))] * (end - start)
    return extents
