"""The confusion model: what is read as what, and how often, from 0 to 3 characters a side."""

import json
from collections import Counter

from foxing.errors import BadItem
from foxing.v1.score_pb2 import Alignment, Scores

_FORMAT = "foxing-confusions"
_VERSION = 1


class ConfusionModel:
    def __init__(self) -> None:
        self.profile = ""
        #: By the reference's side and the output's.
        self.counts: Counter[tuple[str, str]] = Counter()
        # Runs of up to three code points of the references. The empty run stands for each place
        # where something could be inserted.
        self._occurrences: Counter[str] = Counter()

    def add(self, alignment: Alignment, scores: Scores) -> None:
        self.profile = scores.profile
        for confusion in scores.confusions:
            self.counts[confusion.reference, confusion.output] += confusion.count
        reference = alignment.reference
        for block in alignment.blocks:
            text = reference[block.reference_start : block.reference_end]
            self._occurrences[""] += len(text) + 1
            self._occurrences.update(text)
            pairs = list(map(str.__add__, text, text[1:]))
            self._occurrences.update(pairs)
            self._occurrences.update(map(str.__add__, pairs, text[2:]))
        # Three characters with combining marks are more than three code points.
        for pattern in {c.reference for c in scores.confusions if len(c.reference) > 3}:
            self._occurrences[pattern] += reference.count(pattern)

    def probability(self, reference: str, output: str) -> float:
        """The share of this pattern's occurrences in the references that were read so."""
        count = self.counts[reference, output]
        return count / self._occurrences[reference] if count else 0.0

    def to_json(self) -> bytes:
        rows = [
            {
                "reference": reference,
                "output": output,
                "count": count,
                "occurrences": self._occurrences[reference],
            }
            for (reference, output), count in sorted(
                self.counts.items(), key=lambda row: (-row[1], row[0])
            )
        ]
        model = {"format": _FORMAT, "version": _VERSION, "profile": self.profile}
        return f"{json.dumps(model | {'confusions': rows}, ensure_ascii=False)}\n".encode()

    @classmethod
    def from_json(cls, data: bytes) -> "ConfusionModel":
        model = cls()
        try:
            saved = json.loads(data)
            if (saved["format"], saved["version"]) != (_FORMAT, _VERSION):
                raise ValueError(f"it is {saved['format']}, version {saved['version']}")
            model.profile = saved["profile"]
            for row in saved["confusions"]:
                model.counts[row["reference"], row["output"]] = int(row["count"])
                model._occurrences[row["reference"]] = int(row["occurrences"])
        except (ValueError, KeyError, TypeError) as error:
            raise BadItem(f"not a confusion model that this Foxing can read: {error}") from error
        return model
