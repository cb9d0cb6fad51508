"""A small perceptron over rows of features, with its training, in numpy alone."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from foxing.language.stored import Arrays

Floats = NDArray[np.float32]

_BATCH = 512
_RATE = 4e-3
_DECAY = 0.05
#: A feature describes the whole text if less than this share of its variance is within texts.
_OF_THE_WHOLE = 0.05


def logistic(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2), np.float32)


def exponential(values: Floats) -> Floats:
    return np.asarray(np.exp(np.minimum(values, 3.5)), np.float32)


class Perceptron:
    def __init__(self, layers: Sequence[Floats]) -> None:
        #: The last row of each is its bias.
        self._layers = layers

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Perceptron":
        return cls([arrays[name] for name in sorted(arrays) if name.startswith("layer")])

    def arrays(self) -> Arrays:
        return {f"layer{number}": layer for number, layer in enumerate(self._layers)}

    def __call__(self, rows: Floats) -> Floats:
        return self._activations(rows)[-1][:, 0]

    def _activations(self, rows: Floats) -> list[Floats]:
        values = [rows]
        for layer in self._layers:
            summed = values[-1] @ layer[:-1] + layer[-1]
            values.append(summed if layer is self._layers[-1] else np.maximum(summed, 0))
        return values

    @classmethod
    def fit(
        cls,
        texts: Iterable[tuple[Floats, Floats]],
        link: Callable[[Floats], Floats],
        widths: Sequence[int] = (96, 48),
        epochs: int = 8,
        blur: float = 0.4,
    ) -> "Perceptron":
        """`link` of the output is the mean: `logistic` for shares, `exponential` for counts.

        Each text gives its rows and their targets. For both links, the likelihood's gradient is
        that mean less the target.
        """
        generator = np.random.default_rng(0)
        parts, target_parts = zip(*(text for text in texts if len(text[0])), strict=True)
        rows, targets = np.concatenate(parts), np.concatenate(target_parts)
        mean, spread = rows.mean(0, np.float64), rows.std(0, np.float64) + 1e-3
        # A feature of a whole text would let the network learn each text by heart.
        within = sum(len(part) * part.var(0) for part in parts) / len(rows)
        blurred = np.flatnonzero(within < _OF_THE_WHOLE * spread**2)
        layers = [
            generator.standard_normal((above + 1, below), np.float32) / np.float32(above**0.5)
            for above, below in pairwise((rows.shape[1], *widths, 1))
        ]
        network = cls(layers)
        moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
        batches = [
            batch
            for _ in range(epochs)
            for batch in np.array_split(generator.permutation(len(rows)), len(rows) // _BATCH + 1)
        ]
        for step, batch in enumerate(batches, 1):
            scaled = (rows[batch] - mean) / spread
            scaled[:, blurred] += generator.normal(0, blur, (len(batch), len(blurred)))
            values = network._activations(scaled.astype(np.float32))
            error = (link(values[-1]) - targets[batch, None]) / len(batch)
            rate = _RATE * min(step / 200, 1 - step / len(batches))
            for layer, (first, second), given in zip(
                layers[::-1], moments[::-1], values[-2::-1], strict=True
            ):
                gradient = np.vstack([given.T @ error, error.sum(0)])
                error = (error @ layer[:-1].T) * (given > 0)
                first += 0.1 * (gradient - first)
                second += 0.01 * (gradient**2 + 1e-16 - second)
                layer -= rate * (first / np.sqrt(second) + _DECAY * layer)
        # The first layer takes over the scaling of the features.
        layers[0][:-1] /= spread[:, None]
        layers[0][-1] -= mean @ layers[0][:-1]
        return network
