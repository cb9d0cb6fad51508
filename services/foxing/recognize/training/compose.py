"""Makes up pages from real and rendered lines, knowing where every line lies."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foxing.recognize.default import strips
from foxing.recognize.default.strips import Grey
from foxing.recognize.training.samples import BASELINE, HEIGHT, X_HEIGHT, Sample
from foxing.recognize.training.wear import Noise

#: The height of the small letters in running text.
BODY = 8.0
SHAPE = (1000, 1200)
#: A size is stored as this many steps for each pixel of height.
SIZE_STEPS = 4


class Galley:
    """Many lines of one type, joined end to end, from which lines of any length are cut."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        ink = np.hstack([np.pad(strips.to_ink(s.image), ((0, 0), (0, 8))) for s in samples])
        # Real lines come with their paper's grain and with parts of their neighbours.
        fade = np.interp(np.arange(HEIGHT), (7, 13, 50, 54), (0, 1, 1, 0)).astype(np.float32)
        ink = np.clip(ink * 1.15 - 0.15, 0, 1) * fade[:, None]
        inked = (ink[BASELINE - X_HEIGHT : BASELINE + 2].max(axis=0) > 0.3).astype(np.uint8)
        words = cv2.morphologyEx(inked[None], cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8))[0]
        edges = np.flatnonzero(np.diff(words, prepend=0, append=0)) // 2
        self._starts, self._ends = edges[::2], edges[1::2] + 1
        half = cv2.resize(ink, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        self._ink = (half * 255).astype(np.uint8)

    def line(self, chance: random.Random, size: float, width: float, slack: float) -> Grey:
        """Justified to `width` if `slack` is not negative, with spaces widened by that much."""
        scale = 2 * size / X_HEIGHT
        first = chance.randrange(max(len(self._starts) - 25, 1))
        pieces: list[Grey] = []
        length = 0
        for index in range(first, len(self._starts)):
            word = self._ink[:, self._starts[index] : self._ends[index]]
            space = min(self._starts[index] - self._ends[index - 1], 14) if pieces else 0
            if pieces:
                space += round(max(slack, 0) * chance.uniform(0.6, 1.4))
                space += chance.randint(4, 22) if chance.random() < 0.04 else 0
            if pieces and (length + space + word.shape[1] / 2) * scale > width:
                break
            pieces += [np.zeros((len(word), max(space, 0)), np.uint8), word]
            length += max(space, 0) + word.shape[1]
        natural = length * scale
        fitted = width if slack >= 0 and natural > 0.7 * width else min(natural, width)
        shape = (max(round(fitted), 2), round(HEIGHT * size / X_HEIGHT))
        return np.asarray(cv2.resize(np.hstack(pieces), shape), np.uint8)


class Page(NamedTuple):
    ink: Grey
    cores: Grey
    #: 0 where there is no text.
    sizes: Grey
    rules: Grey


class _Style(NamedTuple):
    galley: Galley
    size: float
    #: From baseline to baseline, in sizes.
    leading: float
    slack: float
    strength: float


class Compositor:
    def __init__(self, galleys: Sequence[Galley], chance: random.Random) -> None:
        self._galleys, self._chance = galleys, chance
        self._noise = Noise(1100, 1400)

    def page(self) -> Page:
        chance = self._chance
        self._page = Page(*(np.zeros(SHAPE, np.uint8) for _ in Page._fields))
        left, right = chance.uniform(10, 170), SHAPE[1] - chance.uniform(10, 170)
        y, body = chance.uniform(10, 120), self._style(BODY)
        while y < SHAPE[0] - 100:
            kind = chance.random()
            if kind < 0.25:
                y = self._heading(left, right, y, chance.choice((1, 1.5, 2, 3, 5)))
            elif kind < 0.4:
                y = self._scatter(left, right, y, body)
            else:
                bottom = min(y + chance.uniform(150, 900), SHAPE[0] - 40)
                y = self._columns(left, right, y, bottom, body)
            if chance.random() < 0.35:
                y = self._rule(left, right, y)
            y += chance.choice((0, 0, 10, 40, 90))
        for _ in range(chance.choice((0, 0, 1, 3))):
            self._scribble()
        return self._page

    def _style(self, size: float) -> _Style:
        chance = self._chance
        leading = chance.choice((1.9, 2.1, 2.3, 2.6, 2.9, 3.4, 4.8)) * chance.uniform(0.95, 1.08)
        slack = chance.choice((-1, -1, 0, 0, 2, 5))
        return _Style(chance.choice(self._galleys), size, leading, slack, chance.uniform(0.7, 1))

    def _put(
        self, style: _Style, x: float, top: float, width: float, centre: bool = False
    ) -> float:
        """Sets one line, and returns where the next one starts."""
        page, size = self._page, style.size
        line = style.galley.line(self._chance, size, abs(width), style.slack)
        left = round(x - line.shape[1] / 2 * centre)
        baseline = top + (style.leading + 1.3) / 2 * size
        row = round(baseline - BASELINE / X_HEIGHT * size)
        right = left + line.shape[1]
        if row >= 0 and row + len(line) <= SHAPE[0] and left >= 0 and right <= SHAPE[1]:
            place = page.ink[row : row + len(line), left:right]
            np.maximum(place, (line * np.float32(style.strength)).astype(np.uint8), out=place)
            middle = row + (BASELINE / X_HEIGHT - 0.5) * size
            reach = min(0.36 * size, 2 + 0.12 * size)
            page.cores[round(middle - reach) : round(middle + reach), left:right] = 255
            area = slice(max(round(middle - 1.4 * size), 0), round(middle + 1.3 * size))
            page.sizes[area, left:right] = min(round(size * SIZE_STEPS), 255)
            if self._chance.random() < 0.04:
                under = round(middle + size * self._chance.uniform(0.7, 1.2))
                page.ink[under : under + 1, left:right] = 220
        return top + style.leading * size

    def _heading(self, left: float, right: float, y: float, scale: float) -> float:
        style = self._style(BODY * scale * self._chance.uniform(0.9, 1.3))
        style = style._replace(leading=min(style.leading, 3), slack=min(style.slack, 2))
        for _ in range(self._chance.choice((1, 1, 2))):
            width = (right - left) * self._chance.uniform(0.1, 1)
            y = self._put(style, (left + right) / 2, y, width, centre=True)
        return y

    def _scatter(self, left: float, right: float, y: float, style: _Style) -> float:
        """Page numbers, dates, forms and tables: short pieces far apart."""
        chance = self._chance
        for _ in range(chance.randint(1, 5)):
            x = left + chance.choice((0, chance.uniform(0, 500)))
            while x < right - 20:
                width = min(chance.choice((9, 18, 30, 60, 160)), right - x)
                self._put(style._replace(slack=-1), x, y, width)
                x += width + chance.uniform(70, 500)
            y += style.leading * style.size * chance.choice((1, 1, 2))
        return y

    def _columns(self, left: float, right: float, top: float, bottom: float, body: _Style) -> float:
        chance = self._chance
        ends = [top]
        if chance.random() < 0.18:
            width, gap = chance.uniform(70, 140), chance.uniform(9, 26)
            on_left = chance.random() < 0.5
            self._notes(left if on_left else right - width, width, top, bottom)
            left, right = (left + width + gap, right) if on_left else (left, right - width - gap)
        count = chance.choice((1, 1, 2, 2, 3))
        ruled = chance.random() < 0.55
        gutter = chance.uniform(9, 26) if ruled else chance.uniform(15, 45)
        width = (right - left - gutter * (count - 1)) / count
        for index in range(count):
            x = left + index * (width + gutter)
            start = top + chance.choice((0, chance.uniform(0, 16)))
            ends.append(self._column(x, width, start, bottom, body))
            if index and ruled:
                at = x - gutter * chance.uniform(0.35, 0.65)
                ends_of_rule = (round(at), round(top)), (round(at), round(bottom))
                cv2.line(
                    self._page.ink, *ends_of_rule, (chance.randint(90, 255),), chance.randint(1, 2)
                )
        return max(ends)

    def _column(self, left: float, width: float, y: float, bottom: float, body: _Style) -> float:
        chance = self._chance
        while y < bottom:
            kind = chance.random()
            if kind < 0.1:
                y = self._heading(left, left + width, y, chance.choice((1, 1.3, 1.8)))
            elif kind < 0.15:
                y = self._rule(left, left + width, y)
            elif kind < 0.2:
                y = self._picture(left, width, y)
            style = body if chance.random() < 0.8 else self._style(BODY * chance.uniform(0.7, 1.1))
            lines, indent = chance.randint(1, 14), chance.choice((0, 16, 30))
            for index in range(lines):
                if y < bottom:
                    share = chance.uniform(0.05, 1) if index == lines - 1 else 1
                    y = self._put(style, left + indent, y, (width - indent) * share)
                    indent = 0
            y += chance.choice((0, 0, 8, 20))
        return y

    def _notes(self, left: float, width: float, y: float, bottom: float) -> None:
        style = self._style(BODY * self._chance.uniform(0.65, 0.9))._replace(leading=2.4, slack=-1)
        while (y := y + self._chance.uniform(0, 150)) < bottom - 60:
            for _ in range(self._chance.randint(1, 5)):
                y = self._put(style, left, y, width)

    def _rule(self, left: float, right: float, y: float) -> float:
        chance = self._chance
        inset = (right - left) * chance.choice((0, 0, chance.uniform(0, 0.45)))
        row, columns = (
            round(y + chance.uniform(4, 14)),
            slice(round(left + inset), round(right - inset)),
        )
        for offset in chance.choice(((0,), (0,), (0, 5))):
            thickness = chance.choice((1, 1, 2, 3))
            self._page.ink[row + offset : row + offset + thickness, columns] = chance.randint(
                110, 255
            )
        self._page.rules[row - 3 : row + offset + 5, columns] = 255
        return row + offset + chance.uniform(5, 14)

    def _picture(self, left: float, width: float, y: float) -> float:
        chance = self._chance
        height = chance.choice((12, 30, 100, 220))
        place = self._page.ink[round(y) + 4 : round(y) + height, round(left) : round(left + width)]
        if place.size:
            tone = self._noise.cut(chance, chance.choice((4, 12, 40)), place.shape)
            grain = self._noise.cut(chance, chance.choice((1, 2, 4)), place.shape)
            if chance.random() < 0.4:
                # An engraver's hatching, or a row of ornaments.
                rows, columns = np.indices(place.shape)
                waves = np.sin(rows * chance.uniform(0, 1.5)), np.sin(columns * chance.random())
                grain = grain * 0.3 + waves[0] + waves[1]
            shade = tone + grain * chance.uniform(0, 1.5) + chance.uniform(-1, 1)
            place[:] = np.clip(128 + shade * chance.choice((50, 300)), 0, 255)
        return y + height + 6

    def _scribble(self) -> None:
        """A pen stroke, a stamp's ring, a fold or a punched hole."""
        chance, ink = self._chance, np.zeros(SHAPE, np.uint8)
        centre = (chance.randrange(SHAPE[1]), chance.randrange(SHAPE[0]))
        if chance.random() < 0.25:
            cv2.circle(ink, centre, chance.randint(4, 14), (255,), -1)
        else:
            axes, angle = (chance.randint(10, 400), chance.randint(2, 70)), chance.uniform(0, 180)
            cv2.ellipse(
                ink, centre, axes, angle, 0, chance.randint(90, 360), (chance.randint(70, 220),), 2
            )
        np.maximum(self._page.ink, ink, out=self._page.ink)
