"""Runs the reader's network on lines, and gives what it saw in each frame."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foxing.errors import WrongCall
from foxing.recognize.default import strips
from foxing.recognize.default.decoding import best_path
from foxing.recognize.default.strips import Ink
from foxing.recognize.layout.lines import TextLine
from foxing.runtime.inference import Device, Network, Precision

READER = Path(__file__).with_name("reader.onnx")
#: The same network, trained further on harder wear.
WORN_READER = READER.with_name("worn.onnx")

# Pixels of lines read at once: few enough to stay in a CPU's cache, or enough to fill a GPU.
_RIBBONS = {"cpu": 3072, "cuda": 131_072}
_WIDTH_STEPS = {"cpu": 256, "cuda": 16_384}


class Reader:
    def __init__(
        self, model: Path = READER, device: Device = "cpu", precision: Precision = "auto"
    ) -> None:
        self._network = Network(model, device, precision)
        try:
            self.alphabet = alphabet_of(self._network, strips.HEIGHT)
        except (RuntimeError, ValueError) as error:
            raise WrongCall(f"{model} is not a model from `foxing train recognizer`.") from error

    def chances(self, lines: Sequence[Ink]) -> Iterator[NDArray[np.float32]]:
        """For each strip, the chance of each class in each frame."""
        device, start, width = self._network.device, 0, 0
        for end, line in enumerate(lines, 1):
            width += line.shape[1] + strips.GAP
            if width >= _RIBBONS[device] or end == len(lines):
                ribbon, spans = strips.join(list(lines[start:end]), multiple=_WIDTH_STEPS[device])
                frames = self._network(ribbon[None, None])[0]
                yield from (frames[span] for span in spans)
                start, width = end, 0

    def legibility(self, lines: Sequence[TextLine]) -> float:
        cuts = [cut_strip(line) for line in lines]
        readings = (best_path(frames, self.alphabet) for frames in self.chances(cuts))
        return float(np.mean([reading.confidence for reading in readings]))


def alphabet_of(network: Network, height: int) -> list[str]:
    """A network carries its alphabet as its second output, so that a model is one file."""
    _, spelling = network(np.zeros((1, 1, height, 64), np.float32))
    alphabet: list[str] = json.loads(spelling.astype(np.uint8).tobytes())
    return alphabet


def cut_strip(line: TextLine) -> Ink:
    """The detector's line is rough, so its band is found again at full resolution."""
    image = line.cut(48, sizes=3.2)
    band = strips.find_band(image, max_slant=0.05, spread=0.12)
    expected = 48 / 3.2
    leeway = 1.5 if line.length > 12 * line.size else 1.2
    height = min(max(band.height, expected / leeway), expected * leeway)
    return strips.to_strip(image, band._replace(height=height))
