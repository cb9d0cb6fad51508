"""Transcribed lines, in the one form that training takes them."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar

import cv2
import numpy as np

from foxing.recognize.default import strips
from foxing.recognize.default.alphabet import harmonise
from foxing.recognize.default.strips import Grey

# Lines are kept larger than the reader sees them, and with a margin, so that they can be worn
# and distorted first.
HEIGHT = 60
X_HEIGHT = 18
BASELINE = 42


class Sample(NamedTuple):
    image: Grey
    text: str
    #: The book or page that it comes from. Lines are held back by source, never one by one.
    source: str = ""


def prepare(line: Grey, text: str, source: str) -> Sample:
    """From an image of one line, of any size, perhaps tilted or with parts of its neighbours."""
    scale = 48 / line.shape[0]
    size = (max(round(line.shape[1] * scale), 1), 48)
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    line = np.asarray(cv2.resize(line, size, interpolation=how), np.uint8)
    rows = range(-BASELINE, HEIGHT - BASELINE)
    image = strips.follow_band(line, strips.find_band(line), X_HEIGHT, rows)
    return Sample(image, harmonise(text), source)


def as_strip(sample: Sample) -> strips.Ink:
    middle = BASELINE - X_HEIGHT / 2
    return strips.to_strip(sample.image, strips.Band((middle, middle, middle), X_HEIGHT))


class _Sourced(Protocol):
    @property
    def source(self) -> str: ...


LineT = TypeVar("LineT", bound=_Sourced)


def hold_back(samples: Iterable[LineT], share: float) -> tuple[list[LineT], list[LineT]]:
    """The lines to train on, and those of `share` of the sources, but at least one source."""
    samples = list(samples)
    sources = sorted({s.source for s in samples}, key=lambda s: hashlib.sha256(s.encode()).digest())
    held = set(sources[: max(round(share * len(sources)), 1)])
    return [s for s in samples if s.source not in held], [s for s in samples if s.source in held]
