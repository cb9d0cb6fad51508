"""What age, printing and scanning do to a line, at random, so that few lines teach much."""

import random

import cv2
import numpy as np

from foxing.recognize.default import strips
from foxing.recognize.default.strips import Ink
from foxing.recognize.training.samples import BASELINE, HEIGHT, X_HEIGHT, Sample


class Noise:
    """Smooth random fields of unit variance. Cutting from a large one is cheaper than drawing."""

    def __init__(self, height: int, width: int) -> None:
        generator = np.random.default_rng(0)
        self._fields: dict[int, Ink] = {}
        for grain in (1, 2, 4, 12, 40):
            coarse = generator.standard_normal((height // grain, width // grain), np.float32)
            field = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
            self._fields[grain] = np.asarray(field / field.std(), np.float32)

    def cut(self, chance: random.Random, grain: int, shape: tuple[int, ...]) -> Ink:
        field = self._fields[grain]
        if shape[1] >= field.shape[1]:
            field = np.tile(field, shape[1] // field.shape[1] + 1)
        top = chance.randrange(field.shape[0] - shape[0])
        left = chance.randrange(field.shape[1] - shape[1] + 1)
        return field[top : top + shape[0], left : left + shape[1]]


class Wear:
    def __init__(self) -> None:
        self._noise = Noise(400, 5000)

    def __call__(self, sample: Sample, chance: random.Random, clean: bool = False) -> Ink:
        """A strip for the reader. A `clean` line, rendered or bilevel, can take more."""
        ink = strips.to_ink(sample.image)
        if clean and chance.random() < 0.6:
            ink = _with_neighbours(ink, chance)
        if chance.random() < 0.06:
            ink = _with_column_rule(ink, chance)
        if chance.random() < (0.88 if clean else 0.55):
            ink = self._print(
                ink, chance, chance.uniform(0.25, 1.15) if clean else chance.random() / 2
            )
        if chance.random() < (0.16 if clean else 0.08):
            ink = self._decay(ink, chance)
        grey = np.clip(200 - 150 * self._distort(ink, chance), 0, 255).astype(np.uint8)
        return strips.to_ink(grey) * np.float32(chance.uniform(0.8, 1.1))

    def _print(self, ink: Ink, chance: random.Random, harm: float) -> Ink:
        def noise(*grains: int) -> Ink:
            return self._noise.cut(chance, chance.choice(grains), ink.shape)

        if chance.random() < 0.7:
            # Ink spreads or starves unevenly, and leaves ragged edges.
            soft = blurred(ink, 5, chance.uniform(0.6, 0.8 + 0.7 * harm))
            level = float(np.percentile(soft[BASELINE - X_HEIGHT : BASELINE : 3, ::3], 96))
            soft *= 1 / max(level, 0.2)
            soft *= 1 + noise(1, 2, 4) * chance.uniform(0, 0.25 * harm)
            soft *= 1 + noise(12, 40) * chance.uniform(0, 0.2 * harm)
            threshold = 0.42 + harm * chance.uniform(-0.27, 0.16)
            ink = np.clip((soft - threshold) * chance.choice((2.0, 3.0, 5.0, 20.0)) + 0.5, 0, 1)
            ink = np.maximum(ink - max(0.5 - 2 * threshold, 0), 0)
        if chance.random() < 0.35:
            ink = ink * np.clip(1 - harm * 0.3 * (noise(2, 4, 12, 40) + 0.7), 0.25, 1)
        if chance.random() < 0.2:
            ink = np.maximum(ink, np.clip((noise(2, 4) - chance.uniform(2.5, 3.4)) * 4, 0, 1))
        if chance.random() < 0.2:
            verso = cv2.blur(np.roll(ink[:, ::-1], chance.randrange(HEIGHT), axis=0), (4, 4))
            ink = np.maximum(ink, verso * chance.uniform(0.1, 0.2 + 0.35 * harm))
        if chance.random() < 0.5:
            ink = blurred(ink, 7, chance.uniform(0.4, 0.7 + 1.1 * harm))
        if chance.random() < 0.6:
            ink = ink + noise(1, 2, 4) * chance.uniform(0, 0.11 * harm)
            ink += noise(12, 40) * chance.uniform(0, 0.07 * harm)
        return ink

    def _decay(self, ink: Ink, chance: random.Random) -> Ink:
        """Fading along the line, blots, and a scan that is coarse or out of focus."""
        if chance.random() < 0.5:
            coarse = self._noise.cut(chance, 40, (1, ink.shape[1] // 3 + 1))
            fading = cv2.resize(coarse, (ink.shape[1], 1))
            ink = ink * np.clip(0.8 + 0.3 * fading, chance.uniform(0.2, 0.5), 1)
        if chance.random() < 0.3:
            blots = self._noise.cut(chance, 12, ink.shape) - chance.uniform(1.9, 2.6)
            ink = np.maximum(ink, np.clip(3 * blots, 0, chance.uniform(0.5, 1.2)))
        if chance.random() < 0.75:
            ink = blurred(ink, 0, chance.uniform(1.1, 2.3))
        return ink + self._noise.cut(chance, 2, ink.shape) * chance.uniform(0, 0.035)

    def _distort(self, ink: Ink, chance: random.Random) -> Ink:
        step = X_HEIGHT / strips.X_HEIGHT * chance.lognormvariate(0, 0.085)
        across = step / strips.SQUEEZE * chance.lognormvariate(0.01, 0.1)
        shape = (strips.HEIGHT, max(round(ink.shape[1] / across), strips.FRAME))
        rows = np.arange(shape[0], dtype=np.float32)[:, None] + 0.5 - strips.BASELINE
        rows += strips.X_HEIGHT / 2
        columns = np.arange(shape[1], dtype=np.float32) * across
        wobble = chance.uniform(0, 0.5)
        xs = columns + rows * chance.gauss(0, 0.07) + self._noise.cut(chance, 4, shape) * wobble
        ys = rows * step + (BASELINE - X_HEIGHT / 2 - 0.5 + chance.gauss(0, 1))
        ys = ys + self._noise.cut(chance, 40, (1, shape[1])) * chance.uniform(0, 1)
        ys += self._noise.cut(chance, 4, shape) * wobble
        return np.asarray(cv2.remap(ink, xs, ys, cv2.INTER_LINEAR), np.float32)


def blurred(ink: Ink, reach: int, sigma: float) -> Ink:
    return np.asarray(cv2.GaussianBlur(ink, (reach, reach), sigma), np.float32)


def _with_neighbours(ink: Ink, chance: random.Random) -> Ink:
    pitch = round(X_HEIGHT * chance.uniform(1.85, 2.8))
    other = np.roll(ink, chance.randrange(ink.shape[1]), axis=1)
    crowded = ink.copy()
    np.maximum(crowded[:-pitch], other[pitch:], out=crowded[:-pitch])
    np.maximum(crowded[pitch:], other[:-pitch, ::-1], out=crowded[pitch:])
    return crowded


def _with_column_rule(ink: Ink, chance: random.Random) -> Ink:
    edge = np.zeros((HEIGHT, chance.randint(8, 20)), np.float32)
    column = chance.randrange(4)
    edge[:, column : column + chance.randint(1, 4)] = chance.uniform(0.4, 1)
    return np.hstack([edge, ink] if chance.random() < 0.5 else [ink, edge[:, ::-1]])
