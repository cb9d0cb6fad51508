"""Sets a text in lines and pages, and prints them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import regex

from foxing.degrade.render.fonts import Fonts, Stamp
from foxing.degrade.sheet import Grey
from foxing.document.builder import DocumentBuilder, WordText, enclosing
from foxing.document.profiles import graphemes
from foxing.document.spacing import BLANK, IDEOGRAPH, closes_up
from foxing.errors import BadItem, WrongCall
from foxing.v1.document_pb2 import Box, Document

_POINTS_AN_INCH, _MILLIMETRES_AN_INCH = 72, 25.4
# In ems.
_MARGIN, _LEADING, _PARAGRAPH_GAP, _SHORTEST_LINE = 2, 1.45, 0.5, 6
_EM_PIXELS = (6, 400)
_WIDEST_PAGE = 10_000

# A line may end at a space or after an ideograph, but does not begin with a stop.
_WORD = regex.compile(
    rf"(?V1){IDEOGRAPH}[\p{{M}}\p{{Po}}\p{{Pe}}\p{{Pf}}]*|[^\s\p{{Cc}}{IDEOGRAPH}]+"
)
_LETTER = regex.compile(r"\X")


@dataclass(frozen=True, kw_only=True)
class Style:
    """By default as Boros et al. print: 24 pixels to the em, on a page about 1,024 wide."""

    #: Files, or the names of the system's. Without any, Noto Sans.
    fonts: tuple[str, ...] = ()
    #: In points.
    size: float = 12
    #: In millimetres.
    width: float = 180
    dpi: float = 144
    #: Whether a character that cannot be printed is left out, where it would be an error.
    skip_unprintable: bool = False

    def __post_init__(self) -> None:
        least, most = _EM_PIXELS
        if not least <= self.em <= most:
            raise WrongCall(
                f"{self.size:g} points at {self.dpi:g} dpi are {self.em:.0f} pixels. "
                f"Type has from {least} to {most}."
            )
        narrowest = (2 * _MARGIN + _SHORTEST_LINE) * self.em
        if not narrowest <= self.width / _MILLIMETRES_AN_INCH * self.dpi <= _WIDEST_PAGE:
            raise WrongCall(
                f"A page in this type is from {narrowest:.0f} to {_WIDEST_PAGE:,} pixels wide, "
                f"which {self.width:g} mm at {self.dpi:g} dpi is not."
            )

    @property
    def em(self) -> float:
        return self.size / _POINTS_AN_INCH * self.dpi


class PrintedPage(NamedTuple):
    #: The part of the text that it holds. The pages' parts make up the whole.
    start: int
    end: int
    pixels: Grey
    #: What is printed, with the box of each word's ink and a region for each paragraph.
    truth: Document


class _Word(NamedTuple):
    start: int
    text: str
    stamp: Stamp
    #: What stands between it and the word before.
    gap: str


class _Line(NamedTuple):
    opens_paragraph: bool
    #: Each with the pen's place, and whether a space comes before it.
    words: list[tuple[_Word, int, bool]]


class Printer:
    """Line ends and blank lines in a text are kept, and no word is hyphenated."""

    def __init__(self, style: Style) -> None:
        self.fonts = Fonts(style.fonts, style.em)
        #: The characters that have been left out.
        self.skipped: set[str] = set()
        self._skips, self._em = style.skip_unprintable, style.em
        self._width = round(style.width / _MILLIMETRES_AN_INCH * style.dpi)
        self._margin = round(_MARGIN * style.em)
        self._measure = self._width - 2 * self._margin

    def pages(self, text: str) -> Iterator[PrintedPage]:
        """Raises `BadItem` for a character that no font has. A blank text has no pages."""
        depth = self._width * math.sqrt(2) - 2 * self._margin
        start, baseline, placed = 0, 0.0, list[tuple[_Line, int]]()
        for line in self._lines(text):
            baseline += self._em * (_LEADING + _PARAGRAPH_GAP * line.opens_paragraph)
            if placed and baseline > depth:
                end = line.words[0][0].start
                yield PrintedPage(start, end, *self._print(placed))
                start, placed = end, []
            if not placed:
                baseline = self._em
            placed.append((line, self._margin + round(baseline)))
        if placed:
            yield PrintedPage(start, len(text), *self._print(placed))

    def _lines(self, text: str) -> Iterator[_Line]:
        line, pen = _Line(True, []), 0
        for cluster in self._clusters(text):
            first = cluster[0]
            spaced = any(map(str.isspace, first.gap))
            length = sum(word.stamp.advance for word in cluster)
            overfull = pen + spaced * self.fonts.space + length > self._measure
            if line.words and (overfull or "\n" in first.gap):
                yield line
                line, pen = _Line(first.gap.count("\n") > 1, []), 0
            spaced &= bool(line.words)
            pen += spaced * self.fonts.space
            for word in cluster:
                if line.words and pen + word.stamp.advance > self._measure:
                    yield line
                    line, pen = _Line(False, []), 0
                line.words.append((word, self._margin + pen, spaced and word is first))
                pen += word.stamp.advance
        if line.words:
            yield line

    def _clusters(self, text: str) -> Iterator[list[_Word]]:
        """Words with the marks that tokenising parted from them."""
        cluster: list[_Word] = []
        for word in self._words(text):
            if cluster and not (word.gap == " " and closes_up(text, word.start - 1)):
                yield cluster
                cluster = []
            cluster.append(word)
        if cluster:
            yield cluster

    def _words(self, text: str) -> Iterator[_Word]:
        done = 0
        for match in _WORD.finditer(text):
            for start, end in self._fitting(text, *match.span()):
                if visible := self._visible(text[start:end]):
                    yield _Word(start, visible, self.fonts.word(visible), text[done:start])
                    done = end

    def _visible(self, word: str) -> str:
        visible: str = BLANK.sub("", word)
        if not self._skips:
            return visible
        letters = graphemes(visible)
        self.skipped.update(filterfalse(self.fonts.can_print, letters))
        return "".join(letter for letter in letters if letter not in self.skipped)

    def _fitting(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A word that is longer than a line, such as an address, is cut into letters."""
        short = (end - start) * 2 * self._em < self._measure
        if short or self.fonts.width(self._visible(text[start:end])) <= self._measure:
            return iter([(start, end)])
        return (letter.span() for letter in _LETTER.finditer(text, start, end))

    def _print(self, placed: list[tuple[_Line, int]]) -> tuple[Grey, Document]:
        ink = np.zeros((placed[-1][1] + self._margin, self._width), np.uint8)
        builder = DocumentBuilder()
        builder.add_page(self._width, len(ink))
        for line, baseline in placed:
            if line.opens_paragraph:
                builder.add_region()
            words: list[WordText] = []
            for word, pen, spaced in line.words:
                box = _press(ink, word, pen, baseline)
                if words and not spaced:
                    last = words.pop()
                    both = enclosing([last.box or box, box])
                    words.append(WordText(last.text + word.text, both))
                else:
                    words.append(WordText(word.text, box))
            builder.add_line(words)
        return np.invert(ink, out=ink), builder.build()


def _press(ink: Grey, word: _Word, pen: int, baseline: int) -> Box:
    stamp = word.stamp
    left, right = pen + stamp.left, pen + stamp.right
    top, bottom = baseline + stamp.top, baseline + stamp.bottom
    if min(left, top) < 0 or bottom > ink.shape[0] or right > ink.shape[1]:
        raise BadItem(f"the ink of '{word.text[:40]}' would run off the page")
    stamp.press(ink, pen, baseline)
    return Box(left=left, top=top, right=right, bottom=bottom)
