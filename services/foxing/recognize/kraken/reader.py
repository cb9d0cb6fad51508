"""Runs a kraken model on lines, in batches of like width."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foxing.errors import needs_extra
from foxing.recognize.default.decoding import Reading, best_path
from foxing.recognize.default.strips import Ink
from foxing.recognize.kraken.model import Traits, converted
from foxing.runtime.inference import Device, Network, Precision, choose_device

#: Blank columns at each end of a line, as kraken adds.
PADDING = 16
#: Widths are rounded up to this, since the runtime prepares anew for each size.
_WIDTH_STEP = 32
_BATCH_PIXELS = {"cpu": 250_000, "cuda": 4_000_000}
#: The padding that a line may get to join a batch, as a share of the batch's width.
_SLACK = 0.1

RunNetwork = Callable[[NDArray[np.float32]], list[NDArray[np.float32]]]


class KrakenReader:
    def __init__(self, network: RunNetwork, traits: Traits, device: str = "cpu") -> None:
        self.traits = traits
        self._network = network
        self._batch_pixels = _BATCH_PIXELS[device]
        # A character may take several labels. With labels as code points, a pattern finds them.
        self._spellings = {"".join(map(chr, labels)): text for text, labels in traits.codec.items()}
        longest_first = sorted(self._spellings, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    def read(self, lines: Sequence[Ink]) -> list[Reading]:
        """Each line's characters as they stand on the page, from left to right."""
        readings = {}
        widths = [line.shape[1] for line in lines]
        for width, members in self._batches(widths):
            batch = np.zeros((len(members), self.traits.height, width), np.float32)
            for ink, index in zip(batch, members, strict=True):
                ink[:, PADDING : PADDING + widths[index]] = lines[index]
            chances = self._network(batch)[0]
            labels = [chr(label) for label in range(chances.shape[2])]
            for frames, index in zip(chances, members, strict=True):
                readings[index] = self._spell(best_path(frames, labels), width, widths[index])
        return [readings[index] for index in range(len(lines))]

    def _batches(self, widths: list[int]) -> Iterator[tuple[int, list[int]]]:
        waiting = sorted(range(len(widths)), key=widths.__getitem__)
        while waiting:
            widest = widths[waiting[-1]] + 2 * PADDING
            width = widest + -widest % _WIDTH_STEP
            members = [waiting.pop()]
            while (
                waiting
                and widths[waiting[-1]] + 2 * PADDING >= widest * (1 - _SLACK)
                and (len(members) + 1) * width * self.traits.height <= self._batch_pixels
            ):
                members.append(waiting.pop())
            yield width, members

    def _spell(self, labelled: Reading, padded_width: int, width: int) -> Reading:
        reading = Reading([], [], [])
        for match in self._pattern.finditer(labelled.text):
            place = (labelled.places[match.start()] * padded_width - PADDING) / width
            for character in self._spellings[match[0]]:
                reading.characters.append(character)
                reading.places.append(min(max(place, 0), 1))
                reading.confidences.append(min(labelled.confidences[match.start() : match.end()]))
        return reading


def open_reader(path: Path, device: Device, precision: Precision) -> tuple[KrakenReader, str]:
    """The reader, and the model's name."""
    device = choose_device(device)
    name, traits, onnx = converted(path)
    if onnx:
        return KrakenReader(Network(onnx, device, precision), traits, device), name
    with needs_extra("kraken", "This kraken model, which only PyTorch can run,"):
        from foxing.recognize.kraken.convert import load_model, torch_network
    return KrakenReader(torch_network(load_model(path)), traits), name
