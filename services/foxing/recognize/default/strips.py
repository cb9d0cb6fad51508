"""Brings a line image to the one size, position and contrast that the reader is trained on."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
#: 0 is paper and 1 is ink.
Ink = NDArray[np.float32]

HEIGHT = 32
X_HEIGHT = 12
BASELINE = 24
#: Letters stay legible when narrowed this much, and the cost of reading follows the width.
SQUEEZE = 0.9
#: The reader gives one output for this many pixels.
FRAME = 4
#: Blank paper between lines that are read together: more than one output can see.
GAP = 64

_LEAST_CONTRAST = 24.0


class Band(NamedTuple):
    """The rows between the baseline and the top of the small letters, or else of the capitals."""

    #: The middle row at the image's left edge, in its centre and at its right edge.
    middles: tuple[float, float, float]
    height: float

    def middle_at(self, fractions: NDArray[np.float32]) -> NDArray[np.float32]:
        left, centre, right = self.middles
        along = 2 * fractions - 1
        return centre + along * (right - left) / 2 + along**2 * ((left + right) / 2 - centre)


def find_band(line: Grey, max_slant: float = 0.3, spread: float = 0.25) -> Band:
    """The band nearest to the middle of the image, which may show parts of other lines.

    `max_slant` and `spread` bound its tilt and its distance from the middle, in image heights.
    """
    height, width = line.shape
    # Upright strokes mark the band. Rules and underlining have none.
    strokes = np.abs(cv2.Sobel(line, cv2.CV_32F, 1, 0))
    pieces = int(np.clip(width // (2 * height), 1, 12))
    profiles = cv2.resize(strokes, (pieces, height), interpolation=cv2.INTER_AREA)
    profiles = np.maximum(profiles - np.partition(profiles, height // 8, axis=0)[height // 8], 0)
    courses, offsets = _courses(pieces, round(max_slant * height))
    padded = np.pad(profiles, ((height, height), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded.T, height, axis=1)
    summed = windows[np.arange(pieces), offsets + height].sum(axis=1)
    prior = np.exp(-0.5 * ((np.arange(height) + 0.5 - height / 2) / (spread * height)) ** 2)
    best = int(np.argmax(summed**2 @ prior))
    top, bottom = _plateau(summed[best], prior)
    left, centre, right = (float(y) for y in courses[best] + (top + bottom) / 2)
    return Band((left, centre, right), max(bottom - top, height / 8))


@functools.cache
def _courses(pieces: int, slant: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The tilted and bent courses that a line may take, the straightest first."""
    tilts = range(-slant, slant + 1, 2 if slant % 2 == 0 else 1) if pieces > 2 else [0]
    bends = (0, -2, 2, -4, 4) if pieces > 4 else (0,)
    shapes = np.array(sorted(((t, b) for t in tilts for b in bends), key=np.linalg.norm), float)

    def at(along: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(shapes[:, :1] * along + shapes[:, 1:] * (along**2 - 1 / 3))

    centres = (np.arange(pieces) + 0.5) * 2 / pieces - 1
    return at(np.array([-1.0, 0.0, 1.0])), np.rint(at(centres)).astype(np.int64)


def _plateau(profile: NDArray[np.float32], prior: NDArray[np.float64]) -> tuple[float, float]:
    """Where the profile falls away on each side of its peak."""
    reach = max(len(profile) // 8, 1)
    smooth = np.convolve(profile, np.full(reach, 1 / reach), "same")
    peak = int(np.argmax(smooth * prior))
    near = slice(max(peak - reach, 0), peak + reach + 1)
    peak = near.start + int(np.argmax(smooth[near]))
    low = np.flatnonzero(profile <= 0.55 * smooth[peak])
    above, below = low[low < peak], low[low > peak]
    return (above[-1] + 1.0 if len(above) else 0.0), float(below[0] if len(below) else len(profile))


def follow_band(line: Grey, band: Band, x_height: float, rows: range, squeeze: float = 1) -> Grey:
    """The line made straight, with a band `x_height` high. `rows` count from its baseline."""
    step = band.height / x_height
    width = max(round(line.shape[1] / step * squeeze), FRAME)
    fractions = (np.arange(width, dtype=np.float32) + 0.5) / width
    down = (np.array(rows, np.float32) + 0.5 + x_height / 2) * step - 0.5
    ys = (down[:, None] + band.middle_at(fractions)).astype(np.float32)
    xs = np.ascontiguousarray(np.broadcast_to(fractions * line.shape[1] - 0.5, ys.shape))
    paper = _levels(line)[1]
    straight = cv2.remap(
        line, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_CONSTANT, borderValue=(paper,)
    )
    return np.asarray(straight, np.uint8)


def to_strip(line: Grey, band: Band, squeeze: float = SQUEEZE) -> Ink:
    return to_ink(follow_band(line, band, X_HEIGHT, range(-BASELINE, HEIGHT - BASELINE), squeeze))


def to_ink(line: Grey) -> Ink:
    """Stretches the contrast, so that faint and dark lines look alike."""
    ink, paper = _levels(line)
    stretched = (np.float32(paper) - line) * np.float32(1 / max(paper - ink, _LEAST_CONTRAST))
    return np.clip(stretched, -0.25, 1.25, out=stretched)


def _levels(line: Grey) -> tuple[float, float]:
    """The greys of ink and paper."""
    counts = np.cumsum(cv2.calcHist([line], [0], None, [256], [0, 256]))
    ink, paper = np.searchsorted(counts, (0.015 * line.size, 0.7 * line.size))
    return float(ink), float(paper)


def join(strips: list[Ink], gap: int = GAP, multiple: int = FRAME) -> tuple[Ink, list[slice]]:
    """All the strips side by side, so that no work goes into padding, and each one's frames."""
    frames, start = [], gap // FRAME // 2
    for strip in strips:
        end = start + -(-strip.shape[1] // FRAME)
        frames.append(slice(start, end))
        start = end + gap // FRAME
    ribbon = np.zeros((HEIGHT, -(-start * FRAME // multiple) * multiple), np.float32)
    for strip, span in zip(strips, frames, strict=True):
        ribbon[:, span.start * FRAME : span.start * FRAME + strip.shape[1]] = strip
    return ribbon, frames
