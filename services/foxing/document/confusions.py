"""The confusion model: what is read as what, and how often, from 0 to 3 characters a side."""

import json
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

import msgspec

from foxing.document.formats.plain import decode
from foxing.errors import BadItem
from foxing.v1.score_pb2 import Alignment, Scores

#: Tesseract's errors on historical print, for users who have no model of their own.
GENERIC = Path(__file__).with_name("confusions.json")

_FORMAT = "foxing-confusions"
_VERSION = 1
_UNREADABLE = "not a confusion model that this Foxing can read"


class _Row(msgspec.Struct):
    reference: str
    output: str
    count: Annotated[int, msgspec.Meta(ge=0)]
    occurrences: Annotated[int, msgspec.Meta(ge=0)]


class _Saved(msgspec.Struct):
    format: str
    version: int
    profile: str
    confusions: list[_Row]


class ConfusionModel:
    def __init__(self) -> None:
        self.profile = ""
        #: By the reference's side and the output's.
        self.counts: Counter[tuple[str, str]] = Counter()
        # Patterns of the references. The empty one stands for each place between characters.
        self._counted: Counter[str] = Counter()
        # Shorter patterns follow from the runs of three code points, so only those are counted.
        self._triples: Counter[tuple[str, ...]] = Counter()

    def add(self, alignment: Alignment, scores: Scores) -> None:
        self.profile = scores.profile
        for confusion in scores.confusions:
            self.counts[confusion.reference, confusion.output] += confusion.count
        reference = alignment.reference
        for block in alignment.blocks:
            text = reference[block.reference_start : block.reference_end]
            self._counted[""] += len(text) + 1
            self._triples.update(zip_longest(text, text[1:], text[2:], fillvalue=""))
        # Three characters with combining marks are more than three code points.
        for pattern in {c.reference for c in scores.confusions if len(c.reference) > 3}:
            self._counted[pattern] += reference.count(pattern)

    def occurrences(self, pattern: str) -> int:
        """How often the reference's side of a confusion occurs in the references."""
        for triple, count in self._triples.items():
            for start in set(accumulate(triple)):
                self._counted[start] += count
        self._triples.clear()
        return self._counted[pattern]

    def probability(self, reference: str, output: str) -> float:
        """The share of this pattern's occurrences in the references that were read so."""
        count = self.counts[reference, output]
        return count / self.occurrences(reference) if count else 0.0

    def folded(self, fold: Callable[[str], str]) -> tuple[Counter[tuple[str, str]], Counter[str]]:
        """The confusions' counts and their patterns' occurrences, summed where they fold alike."""
        counts: Counter[tuple[str, str]] = Counter()
        for (reference, output), count in self.counts.items():
            counts[fold(reference), fold(output)] += count
        occurrences: Counter[str] = Counter()
        for reference in {reference for reference, _ in self.counts}:
            occurrences[fold(reference)] += self.occurrences(reference)
        return counts, occurrences

    def to_json(self) -> bytes:
        rows = [
            {
                "reference": reference,
                "output": output,
                "count": count,
                "occurrences": self.occurrences(reference),
            }
            for (reference, output), count in sorted(
                self.counts.items(), key=lambda row: (-row[1], row[0])
            )
        ]
        model = {"format": _FORMAT, "version": _VERSION, "profile": self.profile}
        return f"{json.dumps(model | {'confusions': rows}, ensure_ascii=False)}\n".encode()

    @classmethod
    def from_json(cls, data: bytes) -> "ConfusionModel":
        try:
            saved = msgspec.json.decode(decode(data), type=_Saved, strict=False)
        except (msgspec.DecodeError, BadItem) as error:
            raise BadItem(f"{_UNREADABLE}: {error}") from error
        if (saved.format, saved.version) != (_FORMAT, _VERSION):
            raise BadItem(f"{_UNREADABLE}: it is {saved.format}, version {saved.version}")
        model = cls()
        model.profile = saved.profile
        for row in saved.confusions:
            reference, output = (normalize("NFC", side) for side in (row.reference, row.output))
            model.counts[reference, output] += row.count
            model._counted[reference] = max(row.occurrences, row.count)
        return model
