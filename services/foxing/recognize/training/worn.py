"""Trains the reader of doubtful pages: the shipped reader, taught further on harder wear."""

import random
from collections.abc import Iterator

import cv2
import numpy as np

from foxing.recognize.default import strips
from foxing.recognize.default.alphabet import ALPHABET, characters
from foxing.recognize.default.reader import READER
from foxing.recognize.default.strips import Ink
from foxing.recognize.training.descent import Descent, Watch
from foxing.recognize.training.export import load_reader
from foxing.recognize.training.fit import fit
from foxing.recognize.training.networks import ReaderNetwork
from foxing.recognize.training.samples import BASELINE, HEIGHT, X_HEIGHT, Sample
from foxing.recognize.training.typeset import Typesetter
from foxing.recognize.training.wear import Wear, blurred

_REAL_SHARE, _USUAL_WEAR_SHARE = 0.15, 0.12
# The first reader has seen little sans serif, and much typescript.
_KINDS = {"sans": 40, "modern": 20, "old": 12, "typed": 14, "italic": 7, "fraktur": 7}
# Studies print in Noto Sans, which was drawn from this.
_UNSEEN_FONT = "OpenSans-Regular"


class HardWear(Wear):
    """Pitted and spotted type, with the verso behind it, far out of focus."""

    def __call__(self, sample: Sample, chance: random.Random, clean: bool = False) -> Ink:
        ink = np.clip(strips.to_ink(sample.image), 0, 1)
        width, near_ink = ink.shape[1], cv2.dilate(ink, np.ones((7, 7), np.uint8))
        if chance.random() < 0.85:
            rarity = chance.uniform(1.3, 2.4)
            stains = self._noise.cut(chance, 4, ink.shape)
            pits = np.clip(3 * (-stains - rarity), 0, 1)
            spots = np.clip(3 * (stains - rarity), 0, chance.uniform(0.7, 1)) * near_ink
            ink = np.maximum(ink * (1 - pits), spots)
        if chance.random() < 0.4:
            verso = np.roll(near_ink[:, ::-1], chance.randrange(HEIGHT), axis=0)
            ink = np.maximum(ink, verso * chance.uniform(0.02, 0.25))
        # A real line has a scanner's blur already.
        sigma = chance.triangular(0.5, 4, 3) * (1 if clean else 0.7)
        # Blur widens the band by which a line is sized, so its letters come out smaller.
        scale, middle = 1 - sigma * chance.uniform(0, 0.05), (0, BASELINE - X_HEIGHT / 2)
        shrink, size = cv2.getRotationMatrix2D(middle, 0, scale), (round(scale * width), HEIGHT)
        ink = np.asarray(cv2.warpAffine(blurred(ink, 0, sigma), shrink, size), np.float32)
        ink += self._noise.cut(chance, 2, ink.shape) * chance.uniform(0, 0.15) ** 2
        grey = np.clip(230 - 200 * self._distort(ink, chance), 0, 255).astype(np.uint8)
        return strips.to_ink(grey) * np.float32(chance.uniform(0.9, 1.1))


def worn_lines(
    real: list[Sample], typesetter: Typesetter, chance: random.Random
) -> Iterator[tuple[Ink, str]]:
    usual, hard, known = Wear(), HardWear(), set(ALPHABET)
    while True:
        clean = chance.random() > _REAL_SHARE
        font = typesetter.choose_font(chance, _KINDS)
        if font[1] == _UNSEEN_FONT:
            continue
        sample = typesetter.line(chance, 50, font) if clean else chance.choice(real)
        if known.issuperset(characters(sample.text)):
            wear = usual if chance.random() < _USUAL_WEAR_SHARE else hard
            yield wear(sample, chance, clean), sample.text


def train_worn_reader(lines: Iterator[tuple[Ink, str]], steps: int, watch: Watch) -> ReaderNetwork:
    network = load_reader(READER, len(ALPHABET))
    fit(Descent(network, rate=1e-3, decay=0), ALPHABET, lines, steps, watch)
    return network
