"""Draws each text in examples/pages as an aged scan beside it: python examples/render_pages.py

The first line of a text is its heading. The fonts are Debian's fonts-liberation.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

PAGES = Path(__file__).parent / "pages"
DPI, TYPE_SIZE, LEADING, MARGIN = 200, 30, 44, 90
PAPER, INK, RUST = (238, 229, 208), (44, 38, 34), (150, 96, 48)


class Look(NamedTuple):
    font: str
    skew_degrees: float
    blur: float
    spots: int
    #: How much of the ink has gone in the most faded place, from 0 to 1.
    fading: float


LOOKS = {
    "harbour": Look("LiberationSerif", skew_degrees=0.3, blur=0.5, spots=8, fading=0.1),
    "letter": Look("LiberationMono", skew_degrees=-0.6, blur=0.7, spots=4, fading=0.4),
    "gazette": Look("LiberationSerif", skew_degrees=0.0, blur=0.9, spots=20, fading=0.3),
    "voyage": Look("LiberationSerif", skew_degrees=0.9, blur=2.1, spots=70, fading=0.8),
}


def typeset(lines: list[str], look: Look) -> Image.Image:
    """How much ink covers each pixel."""
    body = ImageFont.truetype(f"{look.font}-Regular.ttf", TYPE_SIZE)
    heading = ImageFont.truetype(f"{look.font}-Bold.ttf", TYPE_SIZE + 6)
    width = round(max(map(body.getlength, lines))) + 2 * MARGIN
    page = Image.new("L", (width, (len(lines) + 1) * LEADING + 2 * MARGIN))
    draw = ImageDraw.Draw(page)
    draw.text((width / 2, MARGIN), lines[0], fill=255, font=heading, anchor="ma")
    for row, line in enumerate(lines[1:], start=2):
        draw.text((MARGIN, MARGIN + row * LEADING), line, fill=255, font=body)
    page = page.rotate(look.skew_degrees, Image.Resampling.BICUBIC)
    return page.filter(ImageFilter.GaussianBlur(look.blur))


def age(ink: Image.Image, look: Look, random: np.random.Generator) -> Image.Image:
    patches = Image.fromarray(random.integers(0, 256, (7, 7), dtype=np.uint8))
    faded = np.asarray(patches.resize(ink.size, Image.Resampling.BICUBIC)) / 255 * look.fading
    spots = Image.new("L", ink.size)
    for _ in range(look.spots):
        centre = tuple(random.uniform((0, 0), ink.size))
        ImageDraw.Draw(spots).circle(centre, random.uniform(2, 14), int(random.integers(60, 230)))
    page = Image.new("RGB", ink.size, PAPER)
    page.paste(INK, mask=Image.fromarray((np.asarray(ink) * (1 - faded)).astype(np.uint8)))
    page.paste(RUST, mask=spots.filter(ImageFilter.GaussianBlur(3)))
    grain = random.normal(0, 2 + 6 * look.fading, (ink.height, ink.width, 1))
    return Image.fromarray((np.asarray(page) + grain).clip(0, 255).astype(np.uint8))


def main() -> None:
    for seed, (name, look) in enumerate(LOOKS.items()):
        lines = (PAGES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        scan = age(typeset(lines, look), look, np.random.default_rng(seed))
        scan.save(PAGES / f"{name}.jpg", quality=70, optimize=True, dpi=(DPI, DPI))


if __name__ == "__main__":
    main()
