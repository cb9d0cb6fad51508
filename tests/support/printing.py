"""Prints test pages in Pillow's own font, which the shipped networks were not trained on."""

import textwrap

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

STORIES = [
    "The ferry left the northern pier an hour before dawn, carrying forty sheep, two crates of "
    "lamp oil and the new schoolmaster, who had never seen the island and did not like boats. "
    "By noon the wind had turned, and the master ordered everyone below until the sky cleared.",
    "A meeting of the parish council was held on Tuesday to hear the state of the old bridge. "
    "Several members spoke against the expense, but the surveyor showed that another winter would "
    "bring the middle arch into the river, and the repairs were voted by nine hands to four.",
    "Prices at the autumn market were lower than any that the farmers could remember. Barley found "
    "few buyers, wool none at all, and much of the butter went home in the carts that brought "
    "it. Only the dealers in horses, who came from the city, declared themselves well satisfied.",
]


class Sheet:
    def __init__(self, width=1400, height=1000, paper=235):
        self.image = Image.new("L", (width, height), paper)
        self._draw = ImageDraw.Draw(self.image)

    def text(self, x, y, text, columns=80, size=28, leading=1.35, ink=30):
        """Prints a paragraph, and returns the box around it."""
        font, boxes = ImageFont.load_default(size), []
        for index, line in enumerate(textwrap.wrap(text, columns)):
            place = (x, y + index * size * leading)
            self._draw.text(place, line, ink, font)
            boxes.append(self._draw.textbbox(place, line, font))
        return (*np.min(boxes, 0)[:2], *np.max(boxes, 0)[2:])

    def rule(self, *ends):
        self._draw.line(ends, 30, 2)

    @property
    def pixels(self):
        return np.asarray(self.image)


def error_rate(expected, text):
    expected = " ".join(expected.split())
    return Levenshtein.distance(expected, " ".join(text.split())) / len(expected)
