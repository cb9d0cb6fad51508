"""Fine-tunes a kraken model on lines that are shaped as the engine will shape them."""

import random
import tempfile
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from kraken.lib.bidi import get_display
from kraken.models import write_safetensors
from rapidfuzz.distance import Levenshtein

from foxing.document.profiles import graphemes
from foxing.recognize.default.strips import Band, Grey, Ink, find_band
from foxing.recognize.kraken.convert import LineNetwork, torch_network, traits_of
from foxing.recognize.kraken.model import Traits
from foxing.recognize.kraken.reader import PADDING, KrakenReader
from foxing.recognize.kraken.shaping import shape_line

LINES_A_STEP = 8
_RATE = 3e-4
#: How far a line's place and size vary in training, as a share of its small letters' height.
_JITTER = 0.08


class Example(NamedTuple):
    image: Grey
    band: Band
    #: As the model writes: from left to right, and with accents apart if it keeps them so.
    text: str


def example_for(model: Any, image: Grey, text: str) -> Example:
    alphabet = "".join(model.codec.c2l)
    decomposes = "\u0301" in alphabet and "é" not in alphabet
    text = unicodedata.normalize("NFD" if decomposes else "NFC", " ".join(text.split()))
    return Example(image, find_band(image), get_display(text))


def add_characters(model: Any, examples: Sequence[Example]) -> list[str]:
    """Gives the model an output for each character that it lacks, and returns those."""
    written = {character for example in examples for character in example.text}
    new = sorted(written.difference(model.codec.c2l))
    if new:
        model.add_codec(model.codec.add_labels(new))
        model.resize_output(model.codec.max_label + 1)
    return new


def serialized(model: Any) -> bytes:
    """As a .safetensors file."""
    # kraken holds the codec here as a JSON string, which its own loader would not take back.
    model.user_metadata["codec"] = model.codec.c2l
    with tempfile.TemporaryDirectory() as scratch:
        return Path(write_safetensors([model], Path(scratch, "model"))).read_bytes()


def fine_tune(
    model: Any, examples: Sequence[Example], steps: int, seed: int, on_step: Callable[[], object]
) -> None:
    chance, traits = random.Random(seed), traits_of(model)
    network = LineNetwork(model).requires_grad_(True).train()
    optimizer = torch.optim.AdamW(network.parameters(), _RATE)
    warm_up = max(steps // 10, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 2 * (1 - step / steps), 1)
    )
    by_width = sorted(examples, key=lambda example: example.image.shape[1] / example.band.height)
    for _ in range(steps):
        # Neighbours in width waste little on padding.
        end = chance.randrange(1, len(by_width) + LINES_A_STEP)
        batch = by_width[max(end - LINES_A_STEP, 0) : end]
        scores = network(_stacked([_varied(example, traits, chance) for example in batch]))
        labels = [model.codec.encode(example.text) for example in batch]
        loss = torch.nn.functional.ctc_loss(
            scores.log_softmax(2).transpose(0, 1),
            torch.cat(labels),
            torch.full((len(batch),), scores.shape[1]),
            torch.tensor([len(each) for each in labels]),
            zero_infinity=True,
        )
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
        on_step()
    network.eval()


def error_rate(model: Any, examples: Sequence[Example]) -> float:
    reader = KrakenReader(torch_network(model), traits_of(model))
    readings = reader.read([shape_line(each.image, each.band, reader.traits) for each in examples])
    edits = length = 0
    for example, reading in zip(examples, readings, strict=True):
        wanted, got = (
            graphemes(unicodedata.normalize("NFC", text.strip()))
            for text in (example.text, reading.text)
        )
        edits += Levenshtein.distance(wanted, got)
        length += len(wanted)
    return edits / length


def _varied(example: Example, traits: Traits, chance: random.Random) -> Ink:
    height = example.band.height
    left, centre, right = (
        y + height * chance.uniform(-1, 1) * _JITTER for y in example.band.middles
    )
    band = Band((left, centre, right), height * (1 + chance.uniform(-1, 1) * _JITTER))
    return shape_line(example.image, band, traits)


def _stacked(lines: Sequence[Ink]) -> torch.Tensor:
    width = max(line.shape[1] for line in lines) + PADDING
    padded = [np.pad(line, ((0, 0), (PADDING, width - line.shape[1]))) for line in lines]
    return torch.from_numpy(np.stack(padded))
