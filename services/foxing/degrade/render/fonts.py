"""Finds a font for each letter, and sets words from the letters."""

import contextlib
import functools
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import fontpkg
import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from foxing.degrade.sheet import Grey
from foxing.document.profiles import graphemes
from foxing.errors import BadItem, WrongCall

# Without --font, these supply what Noto Sans lacks, if the system has them.
_SYSTEM_FONTS = ("wqy-microhei.ttc", "NotoSansCJK-Regular.ttc", "DejaVuSans.ttf")
# No font maps this, so it shows what the font draws for a character that it lacks.
_NOT_A_CHARACTER = "\uffff"
# The letters of other scripts join, change places or run from right to left.
_STANDS_ALONE = regex.compile(
    r"[\p{Common}\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
    r"\p{Armenian}\p{Georgian}\p{Inherited}\p{Co}]"
)
_SKIP = "--skip-unprintable leaves such characters out"
_KEPT_WORDS = 20_000


class Stamp(NamedTuple):
    """A letter or a word. Its ink's corner is given from the pen's place on the baseline."""

    ink: Grey
    left: int
    top: int
    advance: int

    @property
    def right(self) -> int:
        return self.left + int(self.ink.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + len(self.ink)

    def press(self, onto: Grey, pen: int, baseline: int) -> None:
        place = onto[baseline + self.top : baseline + self.bottom]
        place = place[:, pen + self.left : pen + self.right]
        np.maximum(place, self.ink, out=place)


class Fonts:
    """Each letter is drawn in the first font that has it."""

    def __init__(self, names: Sequence[str], pixels: float) -> None:
        self._pixels = pixels
        self._fonts = [self._load(name) for name in names or [str(fontpkg.path("Noto Sans"))]]
        self._spares = [] if names else list(_SYSTEM_FONTS)
        self.space = round(self._fonts[0].getlength(" "))
        #: The names of the fonts that have printed something.
        self.used: set[str] = set()
        self.letter = functools.cache(self._draw)
        self.word = functools.lru_cache(_KEPT_WORDS)(self._set)

    def width(self, word: str) -> int:
        return sum(stamp.advance for stamp in self._letters(word))

    def can_print(self, letter: str) -> bool:
        try:
            self.width(letter)
        except BadItem:
            return False
        return True

    def _letters(self, word: str) -> Iterator[Stamp]:
        return map(self.letter, graphemes(unicodedata.normalize("NFC", word)))

    def _set(self, word: str) -> Stamp:
        stamps = list(self._letters(word))
        *pens, advance = accumulate((stamp.advance for stamp in stamps), initial=0)
        placed = list(zip(pens, stamps, strict=True))
        left = min(pen + stamp.left for pen, stamp in placed)
        right = max(pen + stamp.right for pen, stamp in placed)
        top, bottom = min(stamp.top for stamp in stamps), max(stamp.bottom for stamp in stamps)
        ink = np.zeros((bottom - top, right - left), np.uint8)
        for pen, stamp in placed:
            stamp.press(ink, pen - left, -top)
        return Stamp(ink, left, top, advance)

    def _draw(self, letter: str) -> Stamp:
        font = self._font_for(letter)
        self.used.add(_name(font))
        left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
        image = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(image).text((-left, -top), letter, 255, font, "ls")
        box = image.getbbox() or (0, 0, 1, 1)
        ink = np.asarray(image.crop(box))
        return Stamp(ink, left + box[0], top + box[1], round(font.getlength(letter)))

    def _font_for(self, letter: str) -> FreeTypeFont:
        named = ", ".join(f"U+{ord(c):04X} {unicodedata.name(c, 'unnamed')}" for c in letter)
        for font in self._all_fonts():
            if not all(_has(font, character) for character in letter):
                continue
            if not _STANDS_ALONE.match(letter):
                raise BadItem(
                    f"'{letter}' ({named}) is of a script that cannot be printed. {_SKIP}"
                )
            return font
        raise BadItem(
            f"no font has '{letter}' ({named}). Tried: {', '.join(map(_name, self._fonts))}. Name "
            f"fonts with --font; for Chinese, installing fonts-wqy-microhei is enough. {_SKIP}"
        )

    def _all_fonts(self) -> Iterator[FreeTypeFont]:
        yield from list(self._fonts)
        while self._spares:
            with contextlib.suppress(WrongCall):
                self._fonts.append(self._load(self._spares.pop(0)))
                yield self._fonts[-1]

    def _load(self, name: str) -> FreeTypeFont:
        try:
            # Pillow's other layout needs a system library, so its pages would differ by machine.
            return ImageFont.truetype(name, self._pixels, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise WrongCall(
                f"--font: '{name}' is not a font file, here or among the system's ({error})."
            ) from error


def _name(font: FreeTypeFont) -> str:
    return font.getname()[0] or "unnamed"


def _has(font: FreeTypeFont, character: str) -> bool:
    drawn, lacking = font.getmask(character), font.getmask(_NOT_A_CHARACTER)
    return (drawn.size, bytes(drawn)) != (lacking.size, bytes(lacking))
