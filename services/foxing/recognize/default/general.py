"""PP-OCRv6's recogniser: twenty times the reader's cost, and trained on far more kinds of print.

It takes over pages that the reader fails on, votes on doubtful words if asked, and reads Chinese
and Japanese.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from foxing.recognize.default.candidates import Frames
from foxing.recognize.default.reader import alphabet_of
from foxing.recognize.default.strips import Grey, to_ink
from foxing.runtime.inference import Device, Network

GENERAL = Path(__file__).with_name("general.onnx")

HEIGHT = 48
_FRAME = 8
_WIDTH_STEP = 16
_SQUEEZE = 0.8
#: The nearest that it can write to some of the reader's classes.
_STAND_INS = {"aͤ": "ä", "oͤ": "ö", "uͤ": "ü", "„": '"', "¡": "i", "ẽ": "ē"}


def to_input(image: Grey, squeeze: float = _SQUEEZE) -> NDArray[np.float32]:
    width = max(round(image.shape[1] * HEIGHT / image.shape[0] * squeeze), _FRAME)
    ink = np.clip(cv2.resize(to_ink(image), (width, HEIGHT)), 0, 1)
    padded = np.pad(ink, ((0, 0), (4, 4 + -(width + 8) % _WIDTH_STEP)))
    return np.asarray(0.8 - 1.6 * padded[None, None], np.float32)


class GeneralReader:
    """Loaded at its first use, which a run of clean pages may never reach."""

    def __init__(self, device: Device) -> None:
        self._device = device

    @functools.cached_property
    def _network(self) -> Network:
        return Network(GENERAL, self._device)

    @functools.cached_property
    def alphabet(self) -> list[str]:
        return alphabet_of(self._network, HEIGHT)

    def chances(self, image: Grey, squeeze: float = _SQUEEZE) -> Frames:
        frames: Frames = self._network(to_input(image, squeeze))[0][0]
        return frames

    def classes_for(self, alphabet: Sequence[str]) -> list[int | None]:
        """Its class for each of another reader's, or None if it has none."""
        own = {character: index for index, character in enumerate(self.alphabet)}
        return [
            own.get(character, own.get(_STAND_INS.get(character, "\0"))) for character in alphabet
        ]
