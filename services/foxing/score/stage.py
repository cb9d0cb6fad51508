"""The score stage: counts the errors in an item's alignment."""

from typing import ClassVar

import foxing
from foxing.score.scorer import score
from foxing.v1.item_pb2 import Item, Provenance


class ScoreStage:
    reads: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        self.provenance = Provenance(component="errors", version=foxing.__version__)

    def __call__(self, item: Item) -> None:
        if item.HasField("alignment"):
            item.scores.CopyFrom(score(item.alignment))
