"""From the errors that a text shows to its CER, with an interval.

Some errors leave no trace: a lost line, one real word for another, a wrong comma. How many differs
between collections, and is what a little ground truth can tell.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from foxing.document.formats.plain import read_text_file
from foxing.errors import BadItem, WrongCall, refuse_newer

#: The key of text that came with its own OCR. Other text goes by its engine's name.
EXISTING_OCR = "existing"
FEWEST_PAGES = 3

_FORMAT, _VERSION = "foxing-calibration", 1
_Z_90 = 1.645
#: Added to a rate before its logarithm is taken, as a text may have no error.
_SMALL = 0.007
#: The variance of a count's logarithm, times that count. Errors come in runs, so it is above 1.
_CHANCE = 1.5
#: How many pages the shipped curve is worth.
_PRIOR_PAGES = 2


class Observation(NamedTuple):
    apparent_cer: float
    characters: int
    cer: float


class Curve(msgspec.Struct, frozen=True):
    """CER = floor + scale * apparent CER, give or take a factor of exp(spread)."""

    floor: float
    scale: float
    spread: float

    def __post_init__(self) -> None:
        if min(self.floor, self.scale, self.spread) < 0 or self.spread > 10:
            raise ValueError("a floor, scale or spread is out of range")

    def cer(self, apparent: float) -> float:
        return min(self.floor + self.scale * apparent, 1)

    def interval(self, apparent: float, characters: int) -> tuple[float, float]:
        middle = self.cer(apparent) + _SMALL
        factor = math.exp(_Z_90 * math.sqrt(self.spread**2 + _chance(middle, characters)))
        return max(middle / factor - _SMALL, 0), min(middle * factor - _SMALL, 1)

    def refitted(self, observations: Sequence[Observation]) -> "Curve":
        """Few pages move it only part of the way, and leave its interval wide."""
        apparent, characters, true = np.array(observations, np.float64).T
        floors = np.append(0, np.geomspace(2e-4, 0.1, 40))[:, None, None]
        scales = self.scale * np.geomspace(0.2, 5, 61)[None, :, None]
        prior = np.log(scales / self.scale) ** 2
        prior = prior + np.log((floors + _SMALL) / (self.floor + _SMALL)) ** 2 / 4
        # At most so many pages are held against each point of the grid.
        some = slice(None, None, len(true) // 2000 + 1)
        misses = np.log((true[some] + _SMALL) / (floors + scales * apparent[some] + _SMALL))
        loss = np.hypot(misses, 0.1).sum(2) + _PRIOR_PAGES * prior[..., 0] / 4
        row, column = np.unravel_index(loss.argmin(), loss.shape)
        floor, scale = float(floors[row, 0, 0]), float(scales[0, column, 0])
        middle = floor + scale * apparent + _SMALL
        spread = _spread(np.log((true + _SMALL) / middle), _chance(middle, characters))
        pages = len(true)
        variance = (pages * spread**2 + 2 * _PRIOR_PAGES * self.spread**2) / (pages + _PRIOR_PAGES)
        return Curve(round(floor, 5), round(scale, 3), round(math.sqrt(variance), 3))


def _chance(rate: NDArray[np.float64] | float, characters: NDArray[np.float64] | int) -> float:
    return _CHANCE / (rate * characters + 2)  # type: ignore[return-value]


def _spread(misses: NDArray[np.float64], chance: float) -> float:
    """The least with which the interval covers nine pages in ten."""
    needed = np.sqrt(np.maximum((misses / _Z_90) ** 2 - chance, 0))
    return float(np.quantile(needed, 0.9, method="higher"))


class Calibration(msgspec.Struct, frozen=True):
    curves: dict[str, Curve]
    format: str = _FORMAT
    version: int = _VERSION

    @classmethod
    def of(cls, curves: Mapping[str, Curve]) -> "Calibration":
        return cls(dict(sorted(curves.items())))

    @classmethod
    def read(cls, path: Path) -> "Calibration":
        try:
            stored = msgspec.json.decode(read_text_file(path), type=dict[str, object])
            version = stored.get("version")
            if stored.get("format") != _FORMAT or not isinstance(version, int):
                raise msgspec.ValidationError("it does not state that format")
            refuse_newer(path, version, _VERSION)
            return msgspec.convert(stored, cls)
        except BadItem as error:
            raise WrongCall(str(error)) from error
        except msgspec.MsgspecError as error:
            raise WrongCall(f"{path} is not from `foxing quality calibrate`: {error}.") from error

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"
