"""Step 3: the probability of each candidate, and of NIL."""

import json
from typing import NamedTuple

import numpy as np

from foxing.errors import WrongCall
from foxing.extract.linking.evidence import FEATURES, WEIGHTS, Floats


class Ranker(NamedTuple):
    """A weighted sum of the features, and a small hidden layer for how they bear on each other."""

    weights: Floats
    #: [features, units] and [units]. An unfitted ranker has no units.
    hidden: Floats
    output: Floats

    def scores(self, features: Floats) -> Floats:
        """The log odds of each row against NIL."""
        return features @ self.weights + np.tanh(features @ self.hidden) @ self.output

    def chances(self, features: Floats) -> Floats:
        """Of each row, and last of NIL. They add up to 1."""
        scores = np.append(self.scores(features), 0.0)
        odds: Floats = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def to_json(self) -> bytes:
        arrays = {name: array.round(6).tolist() for name, array in self._asdict().items()}
        return json.dumps({"features": FEATURES} | arrays).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Ranker":
        saved = json.loads(data)
        if not set(saved["features"]) <= set(FEATURES):
            raise WrongCall(
                "The knowledge base's ranker was fitted by a newer Foxing. Upgrade, or run "
                "`foxing train linker` again."
            )
        # A feature that is newer than the ranker counts for nothing in it.
        placed = np.equal.outer(FEATURES, saved["features"]).astype(float)
        return cls(placed @ saved["weights"], placed @ saved["hidden"], np.array(saved["output"]))


UNFITTED = Ranker(np.array(list(WEIGHTS.values())), np.zeros((len(FEATURES), 0)), np.zeros(0))
