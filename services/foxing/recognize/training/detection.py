"""Trains the line detector on made-up pages, scanned badly."""

import itertools
import random
from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from foxing.recognize.layout.maps import TRACED_SIZES, USUAL_SIZE, Plane, flatten
from foxing.recognize.training.compose import BODY, SHAPE, SIZE_STEPS, Compositor, Galley, Page
from foxing.recognize.training.descent import Descent, Watch
from foxing.recognize.training.networks import DetectorNetwork
from foxing.recognize.training.samples import Sample
from foxing.recognize.training.typeset import Typesetter
from foxing.recognize.training.wear import Noise, blurred

_CROP = 256
_CROPS_A_STEP = 5


def compose_pages(
    real: Sequence[Sample], typesetter: Typesetter, chance: random.Random, count: int
) -> list[Page]:
    books = (list(book) for _, book in itertools.groupby(real, lambda sample: sample.source))
    galleys = [Galley(book[:24]) for book in books if len(book) >= 20]
    for _ in range(len(galleys)):
        font = typesetter.choose_font(chance)
        galleys.append(Galley([typesetter.line(chance, 50, font) for _ in range(16)]))
    compositor = Compositor(galleys, chance)
    return [compositor.page() for _ in range(count)]


class Scanner:
    """Cuts a piece from a page at some size and angle, and spoils it."""

    def __init__(self, pages: Sequence[Page], chance: random.Random) -> None:
        self._pages, self._chance = pages, chance
        self._noise = Noise(1200, 1200)

    def scan(self) -> tuple[Plane, Plane, Plane, bool]:
        """The network's input, the cores, the sizes and rules, and whether it is on its side."""
        chance = self._chance
        page, verso = chance.choice(self._pages), chance.choice(self._pages)
        size = USUAL_SIZE * chance.lognormvariate(0, 0.24)
        if chance.random() < 0.14:
            size = chance.choice(
                (chance.uniform(1.1, 3), chance.uniform(1.1, 3), chance.uniform(7, 18))
            )
        xs, ys = self._view(BODY / size)

        def seen(plane: np.ndarray, smooth: bool = True) -> Plane:
            how = cv2.INTER_LINEAR if smooth else cv2.INTER_NEAREST
            return cv2.remap(plane, xs, ys, how).astype(np.float32)

        sharp = cv2.GaussianBlur(page.ink, (0, 0), BODY / size * chance.uniform(0.25, 0.5))
        ink = seen(sharp) / np.float32(255)
        behind = blurred(seen(verso.ink)[:, ::-1] / np.float32(255), 5, chance.uniform(0.7, 1.4))
        outside = (xs < 0) | (ys < 0) | (xs > SHAPE[1]) | (ys > SHAPE[0])
        grey = self._spoil(ink, behind, outside)
        sizes = seen(page.sizes, smooth=False) * (size / BODY / SIZE_STEPS)
        planes = np.stack([flatten(grey), seen(page.cores) / 255, sizes, seen(page.rules) / 255])
        turns = chance.choices((0, 2, 1, 3), (76, 12, 6, 6))[0]
        planes = np.rot90(planes, turns, (1, 2))
        return planes[0], planes[1], planes[2:], turns % 2 == 1

    def _view(self, step: float) -> tuple[Plane, Plane]:
        chance = self._chance
        angle = np.radians(chance.gauss(0, chance.choice((0.5, 1.5, 1.5, 6))))
        rows, columns = (np.indices((_CROP, _CROP), np.float32) - _CROP / 2) * np.float32(step)
        columns *= chance.lognormvariate(0, 0.1)
        rows += columns**2 * np.float32(chance.gauss(0, 0.00004) * 2 / step)
        cosine, sine = np.float32(np.cos(angle)), np.float32(np.sin(angle))
        xs = columns * cosine - rows * sine + chance.uniform(0.08, 0.92) * SHAPE[1]
        ys = columns * sine + rows * cosine + chance.uniform(0.08, 0.92) * SHAPE[0]
        return xs, ys

    def _spoil(self, ink: Plane, behind: Plane, outside: np.ndarray) -> np.ndarray:
        chance = self._chance

        def noise(*grains: int) -> Plane:
            return self._noise.cut(chance, chance.choice(grains), ink.shape)

        ink = np.clip(ink * chance.uniform(1, 1.7), 0, 1) ** np.float32(chance.uniform(0.6, 1.3))
        if chance.random() < 0.6:
            ink *= np.clip(1 - chance.uniform(0, 0.3) * (noise(4, 12, 40, 40) + 0.7), 0.25, 1)
        if chance.random() < 0.4:
            ink = np.maximum(ink, behind * chance.uniform(0.1, 0.45))
        if chance.random() < 0.45:
            dirt = noise(1, 1, 2) + noise(12, 40) * chance.uniform(0, 0.7) - chance.uniform(2.6, 4)
            ink = np.maximum(ink, np.clip(dirt * 2, 0, 1))
        ink = ink + noise(1, 2) * chance.uniform(0, 0.035) + noise(4, 12) * chance.uniform(0, 0.02)
        paper = chance.uniform(140, 255) * (1 + noise(40) * chance.choice((0, 0.01, 0.04)))
        grey = paper * (1 - ink * chance.uniform(0.3, 1))
        if chance.random() < 0.6:
            grey[outside] = (chance.choice((10, 60, 250)) + noise(1, 2, 4) * 8)[outside]
        return np.asarray(np.clip(grey, 0, 255), np.uint8)


def train_detector(scanner: Scanner, steps: int, watch: Watch) -> DetectorNetwork:
    torch.manual_seed(0)
    network = DetectorNetwork()
    descent = Descent(network, rate=6e-3, decay=0.04)
    for step in range(steps):
        scans = zip(*(scanner.scan() for _ in range(_CROPS_A_STEP)), strict=True)
        ink, cores, others, sideways = (torch.from_numpy(np.stack(parts)) for parts in scans)
        loss = _loss(network(ink[:, None]), cores[:, None], others, sideways[:, None, None, None])
        descent.step(loss, step / steps)
        watch(step, loss.item())
    return network


def _loss(planes: Tensor, cores: Tensor, others: Tensor, sideways: Tensor) -> Tensor:
    cross_entropy, pool = nn.functional.binary_cross_entropy_with_logits, nn.functional.avg_pool2d
    sizes, rules = others[:, :1, 2::4, 2::4], pool(others[:, 1:], 4)
    text, upright = sizes > 0, ~sideways
    cores = nn.functional.pixel_unshuffle(pool(cores, 2), 2) * upright
    traced = ~text | ((sizes >= TRACED_SIZES[0]) & (sizes <= TRACED_SIZES[1]))
    # The cells just beyond a line's ends decide whether two columns run together.
    beside = nn.functional.max_pool2d(text.float(), (1, 5), 1, (0, 2)) * ~text
    areas = torch.cat([text & upright, text & sideways, rules * upright], 1)
    size_errors = (planes[:, 7:] - (sizes.clamp(min=0.5) / USUAL_SIZE).log()).abs()
    return (
        4 * cross_entropy(planes[:, :4], cores, traced * (1 + 2 * beside))
        + 1.5 * cross_entropy(planes[:, 4:7], areas)
        + (size_errors * text).sum() / text.sum().clamp(min=500)
    )
