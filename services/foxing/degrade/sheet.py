"""A page as the degradations see it, and the contract that they keep."""

from dataclasses import dataclass, replace
from typing import ClassVar, Protocol, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from foxing.runtime import plugins

Grey = NDArray[np.uint8]

# The print is measured on about this many rows, whatever the page's size.
_MEASURED_ROWS = 400
# Less contrast than this is the paper's grain.
_LEAST_CONTRAST = 24
_BLANK_STROKE = 2.0


@dataclass(frozen=True)
class Sheet:
    """The measures are those of the undamaged print, so one damage does not scale the next."""

    pixels: Grey
    dpi: float
    #: The usual width of a stroke, in pixels.
    stroke: float
    #: The greys of ink and paper, and the lightest that counts as ink. On a blank page none does.
    ink: int
    paper: int
    threshold: int

    @classmethod
    def measured(cls, pixels: Grey, dpi: float) -> Self:
        rows = np.ascontiguousarray(pixels[:: max(len(pixels) // _MEASURED_ROWS, 1)])
        threshold, _ = cv2.threshold(rows, 0, 1, cv2.THRESH_OTSU)
        counts = cv2.calcHist([rows], [0], None, [256], [0, 256]).ravel().astype(np.int64)
        dark = np.where(np.arange(256) <= threshold, counts, 0)
        paper = _quantile(counts - dark if (counts > dark).any() else counts, 0.5)
        ink = _quantile(dark, 0.2) if dark.any() else paper
        if paper - ink < _LEAST_CONTRAST:
            return cls(pixels, dpi, _BLANK_STROKE, paper, paper, threshold=-1)
        return cls(pixels, dpi, _stroke_width(rows <= int(threshold)), ink, paper, int(threshold))

    def showing(self, pixels: NDArray[np.generic], scale: float = 1) -> Self:
        """The sheet with other pixels, in which the print is `scale` times as large."""
        grey = np.asarray(pixels, np.uint8)
        return replace(self, pixels=grey, dpi=self.dpi * scale, stroke=self.stroke * scale)

    def inked(self) -> Grey:
        """1 on ink, and 0 on paper."""
        return (self.pixels <= self.threshold).view(np.uint8)


class Damage(Protocol):
    """Registered under the entry points `foxing.degradations`, and built from its options."""

    Options: ClassVar[type[plugins.Options]]
    #: The greatest strength that it takes.
    strongest: ClassVar[float]

    def __call__(self, sheet: Sheet, strength: float, chance: np.random.Generator) -> Sheet:
        """Leave `sheet.pixels` as they are, and draw on no randomness but `chance`."""


class Optionless:
    """The base of a kind that has no options but its strength."""

    Options: ClassVar[type[plugins.Options]] = plugins.Options

    def __init__(self, options: plugins.Options) -> None:
        pass


def _quantile(counts: NDArray[np.int64], share: float) -> int:
    """Of the greys in a histogram."""
    rank = share * (int(counts.sum()) - 1)
    low, high = np.searchsorted(counts.cumsum(), (int(rank), int(rank) + 1), side="right")
    return int(low + rank % 1 * (high - low))


def _stroke_width(inked: NDArray[np.bool_]) -> float:
    """Most runs of ink along a row cross an upright stroke. Rules and pictures make long ones."""
    turns = np.flatnonzero(np.diff(inked, axis=1, prepend=False, append=False))
    runs = turns[1::2] - turns[::2]
    return float(runs[runs <= 2 * np.median(runs)].mean())
