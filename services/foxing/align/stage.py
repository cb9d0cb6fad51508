"""The align stage: matches an item's text with its reference, character by character."""

from typing import ClassVar

import foxing
from foxing.align.aligner import align
from foxing.v1.item_pb2 import Item, Provenance


class AlignStage:
    reads: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        self.provenance = Provenance(component="levenshtein", version=foxing.__version__)

    def __call__(self, item: Item) -> None:
        if item.HasField("reference"):
            alignment = align(item.reference.text, item.document.text, item.request.profile)
            item.alignment.CopyFrom(alignment)
