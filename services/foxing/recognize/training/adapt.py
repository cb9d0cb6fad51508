"""Fits a trained reader to one library's type."""

import itertools
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import nn

from foxing.errors import WrongCall
from foxing.recognize.default.alphabet import characters
from foxing.recognize.default.reader import Reader
from foxing.recognize.training.descent import Descent
from foxing.recognize.training.export import load_reader, reader_file
from foxing.recognize.training.fit import fit, fits
from foxing.recognize.training.networks import ReaderNetwork
from foxing.recognize.training.samples import Sample, as_strip
from foxing.recognize.training.wear import Wear


def adapt_reader(
    base: Path, samples: Sequence[Sample], steps: int, seed: int, step_done: Callable[[], object]
) -> tuple[bytes, list[str]]:
    """The new reader's file, and the characters that it has and `base` lacks."""
    samples = [sample for sample in samples if fits(as_strip(sample))]
    if not samples:
        raise WrongCall("Every line is too long to train on. Each image must show a single line.")
    alphabet = Reader(base).alphabet
    network = load_reader(base, len(alphabet))
    new = sorted({c for sample in samples for c in characters(sample.text)} - set(alphabet))
    _add_classes(network, len(new))
    chance, wear = random.Random(seed), Wear()
    drawn = (chance.choice(samples) for _ in itertools.count())
    lines = ((wear(sample, chance), sample.text) for sample in drawn)
    descent = Descent(network, rate=5e-4, decay=0, head_rate=4e-3)
    fit(descent, alphabet + new, lines, steps, lambda *_: step_done())
    return reader_file(network, alphabet + new), new


def _add_classes(network: ReaderNetwork, count: int) -> None:
    """A new class starts as the average of the old ones."""
    for name in ("weight", "bias"):
        old = getattr(network.head, name).data
        average = old[1:].mean(0, keepdim=True).expand(count, *old.shape[1:])
        setattr(network.head, name, nn.Parameter(torch.cat([old, average])))
