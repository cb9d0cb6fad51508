"""Trains the shipped reader from nothing, on real lines and on rendered ones."""

import random
from collections.abc import Iterator

import torch
from torch.nn.utils import parametrize

from foxing.recognize.default.alphabet import ALPHABET, characters
from foxing.recognize.default.strips import Ink
from foxing.recognize.training.corpus import ARCHIVES
from foxing.recognize.training.descent import Descent, Watch
from foxing.recognize.training.fit import fit
from foxing.recognize.training.networks import ReaderNetwork, SharedParts
from foxing.recognize.training.samples import Sample
from foxing.recognize.training.typeset import Typesetter
from foxing.recognize.training.wear import Wear

_REAL_SHARE = 0.36


def mixed_lines(
    real: dict[str, list[Sample]], typesetter: Typesetter, chance: random.Random
) -> Iterator[tuple[Ink, str]]:
    wear, known = Wear(), set(ALPHABET)
    while True:
        if chance.random() < _REAL_SHARE:
            archive = chance.choices(list(ARCHIVES), list(ARCHIVES.values()))[0]
            sample, clean = chance.choice(real[archive]), archive == "fraktur"
        else:
            sample, clean = typesetter.line(chance, chance.choice((1, 12, 40, 50, 60))), True
        if len(sample.text) > 12 and chance.random() < 0.008:
            # What shows through from the other side of the leaf is not to be read.
            sample = Sample(sample.image[:, ::-1].copy(), "")
        if known.issuperset(characters(sample.text)):
            yield wear(sample, chance, clean), sample.text


def train_reader(lines: Iterator[tuple[Ink, str]], steps: int, watch: Watch) -> ReaderNetwork:
    torch.manual_seed(0)
    network = ReaderNetwork(len(ALPHABET))
    assert network.head.bias is not None
    network.head.bias.data[0] = 4  # most frames are blank
    parametrize.register_parametrization(network.head, "weight", SharedParts(ALPHABET))
    fit(Descent(network, rate=3e-3, decay=0.04), ALPHABET, lines, steps, watch)
    parametrize.remove_parametrizations(network.head, "weight")
    return network
