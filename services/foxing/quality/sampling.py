"""Which lines to transcribe for a collection's CER within a margin, and that CER once they are.

A line is drawn with a chance that follows how uncertain its errors are. The transcriptions then
only have to tell by how much the expected errors are off, which takes fewer lines than a plain
random sample, and is unbiased however wrong the expectation is.
"""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.plain import PlainText
from foxing.language.stored import LANGUAGES
from foxing.quality.estimator import Estimator
from foxing.v1.item_pb2 import Item

Doubles = NDArray[np.float64]

FEWEST_LINES = 40
_Z_95 = 1.96
#: Where lines were run together, a stretch of about this length stands in for one.
_LINE = re.compile(r"\S(?:[^\n]{0,159}(?=\n|\Z)|[^\n]{0,99}(?=\s)|\S{0,99})")
_RATE_IF_UNKNOWN = 0.03
# A line's variance: from errors that its text does not show, that come in runs, and that it shows.
_UNSEEN, _RUNS, _MISJUDGED = 0.02, 2.0, 0.5


class Lines(NamedTuple):
    spans: list[tuple[int, int]]
    #: The character errors that are expected in each.
    expected: Doubles


class Measured(NamedTuple):
    cer: float
    #: Half the width of the 95% interval.
    margin: float


def lines_of(item: Item, estimator: Estimator) -> Lines:
    document, quality = item.document, item.quality
    spans = [match.span() for match in _LINE.finditer(document.text)]
    starts, ends = np.array(spans, np.intp).reshape(-1, 2).T
    if quality.language not in LANGUAGES or not spans:
        return Lines(spans, (item.estimated_cer or _RATE_IF_UNKNOWN) * (ends - starts))
    # The confidences of corrected words no longer tell.
    engine = "" if document.corrections else quality.source
    tokens = estimator.token_errors(document, PlainText(document.text), quality.language, engine)
    owners = np.maximum(np.searchsorted(starts, tokens.starts, "right") - 1, 0)
    return Lines(spans, np.bincount(owners, tokens.expected, len(spans)).astype(np.float64))


def chances_for(margin: float, expected: Doubles, lengths: Doubles) -> Doubles:
    """Each line's chance of being drawn, in the smallest sample that should reach the margin."""
    variances = _UNSEEN * lengths + _RUNS * expected + (_MISJUDGED * expected) ** 2
    spreads = np.sqrt(variances)
    allowed = (margin * lengths.sum() / _Z_95) ** 2
    fewest = min(FEWEST_LINES, len(spreads))
    low, high = 0.0, 1 / spreads.min()
    for _ in range(50):
        middle = (low + high) / 2
        chances = np.minimum(middle * spreads, 1)
        enough = chances.sum() >= fewest and (variances * (1 / chances - 1)).sum() <= allowed
        low, high = (low, middle) if enough else (middle, high)
    return np.asarray(np.minimum(high * spreads, 1))


def draw(chances: Doubles, seed: int) -> NDArray[np.intp]:
    """At even steps through the collection, so that all its parts are seen."""
    reached = np.floor(np.cumsum(chances) + np.random.default_rng(seed).random())
    return np.flatnonzero(np.diff(reached, prepend=0))


def measured(
    chances: Doubles, surprises: Doubles, growth: Doubles, expected: float, length: float
) -> Measured:
    """From each drawn line's edits less those expected, and its transcription's extra length.

    `expected` and `length` are the whole collection's.
    """
    characters = max(length + float((growth / chances).sum()), 1)
    cer = max(expected + float((surprises / chances).sum()), 0) / characters
    weighted, open_share = (surprises - cer * growth) / chances, 1 - chances
    if open_share.sum() < 1e-6:
        return Measured(cer, 0)
    deviations = weighted - np.average(weighted, weights=open_share)
    variance = (open_share * deviations**2).sum() * len(chances) / max(len(chances) - 1, 1)
    return Measured(cer, _Z_95 * math.sqrt(variance) / characters)
