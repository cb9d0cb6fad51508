"""From a page's pixels to its regions of lines, in reading order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from foxing.recognize.layout.lines import Scan, TextLine, TextRegion
from foxing.recognize.layout.maps import GRID, USUAL_SIZE, Grey, Maps, flatten, to_maps
from foxing.recognize.layout.order import arrange
from foxing.recognize.layout.tracing import trace_lines, trace_rules
from foxing.runtime.inference import Device, Network

DETECTOR = Path(__file__).with_name("detector.onnx")

#: How sure a reader is of some lines, from 0 to 1.
Legibility = Callable[[Sequence[TextLine]], float]

_FIRST_LOOK_PIXELS = 600_000
_MOST_PIXELS = 12_000_000
#: A look at the page will do if its smaller text comes out between these sizes.
_GOOD_SIZES = (3.7, 7.5)
#: So many cells of type smaller than this call for a closer look at the whole page.
_PARAGRAPH, _SMALL_SIZE = 80, 3.1
#: Larger type, in the detector's pixels, is traced again on an image a quarter the size.
_DISPLAY_SIZE = 12
_PLAINLY_UPRIGHT, _LEGIBLE = 0.92, 0.78


@dataclass
class Layout:
    regions: list[TextRegion]
    #: The quarter turns anticlockwise that make the page upright.
    turns: int

    @property
    def lines(self) -> list[TextLine]:
        return [line for region in self.regions for line in region.lines]


class LineFinder:
    def __init__(self, device: Device = "cpu") -> None:
        # Workers scale by process. OpenCV would otherwise start a thread for every core in each.
        cv2.setNumThreads(1)
        self._network = Network(DETECTOR, device)

    def find(self, pixels: Grey, legibility: Legibility | None = None) -> Layout:
        """Only reading tells a page from the same page upside down, so that needs `legibility`."""
        scan = Scan(pixels)
        scale, maps = self._look_closely(scan)
        if np.count_nonzero(maps.down > 0.5) > 2 * np.count_nonzero(maps.across > 0.5) + 50:
            scan = scan.turned(1)
            maps = self._look(scan, scale)
        lines = self._lines(scan, scale, maps)
        if legibility and _upside_down(lines, legibility):
            scan = scan.turned(2)
            maps = self._look(scan, scale)
            lines = self._lines(scan, scale, maps)
        return Layout(arrange(lines, trace_rules(maps, scan, scale)), scan.turns)

    def _look_closely(self, scan: Scan) -> tuple[float, Maps]:
        """Looks again until the text has the size that the detector likes. Cost follows text."""
        area = scan.width * scan.height
        largest = min(math.sqrt(_MOST_PIXELS / area), 1.5)
        scale = min(math.sqrt(_FIRST_LOOK_PIXELS / area), 1)
        maps = self._look(scan, scale)
        for _ in range(3):
            sizes = maps.sizes[maps.across + maps.down > 0.6]
            if len(sizes) < 4:
                break
            size = float(np.percentile(sizes, 20))
            better = min(scale * 0.93 * USUAL_SIZE / size, largest)
            if _GOOD_SIZES[0] <= size <= _GOOD_SIZES[1] or better == scale:
                break
            scale, maps = better, self._look(scan, better)
        small_print = np.count_nonzero(maps.sizes[maps.across > 0.6] < _SMALL_SIZE)
        if small_print > _PARAGRAPH and scale < largest:
            scale = min(1.5 * scale, largest)
            maps = self._look(scan, scale)
        return scale, maps

    def _look(self, scan: Scan, scale: float) -> Maps:
        ink = flatten(scan.resized(scale))
        ink = np.pad(ink, [(0, -side % GRID) for side in ink.shape])
        return to_maps(self._network(ink[None, None])[0][0])

    def _lines(self, scan: Scan, scale: float, maps: Maps) -> list[TextLine]:
        lines = trace_lines(maps, scan, scale)
        if np.count_nonzero(maps.sizes[maps.across > 0.5] > _DISPLAY_SIZE) < 30:
            return lines
        large = trace_lines(self._look(scan, scale / 4), scan, scale / 4)
        large = [line for line in large if line.size * scale > _DISPLAY_SIZE]
        return large + [line for line in lines if not any(_covers(o, line) for o in large)]


def _covers(large: TextLine, line: TextLine) -> bool:
    x = line.xs.mean()
    distance = abs(np.interp(x, large.xs, large.ys) - line.ys.mean())
    return bool(large.xs[0] <= x <= large.xs[-1] and distance < 0.7 * large.size)


def _upside_down(lines: list[TextLine], legibility: Legibility) -> bool:
    longest = sorted(lines, key=lambda line: -line.length / line.size)[:12:3]
    longest = [
        line.between(line.xs[0], min(line.xs[-1], line.xs[0] + 35 * line.size)) for line in longest
    ]
    if not longest or (upright := legibility(longest)) >= _PLAINLY_UPRIGHT:
        return False
    scan = longest[0].scan.turned(2)
    turned = [
        TextLine(scan, scan.width - line.xs[::-1], scan.height - line.ys[::-1], line.size)
        for line in longest
    ]
    return legibility(turned) > max(upright + 0.05, _LEGIBLE)
