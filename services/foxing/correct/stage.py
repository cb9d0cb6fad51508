"""The correct stage: has a corrector repair an item's text, and records each change."""

from collections.abc import Mapping

from foxing.correct.corrector import CannotCorrect, Corrector
from foxing.document.corrections import apply_changes
from foxing.errors import BadItem
from foxing.runtime.plugins import build_plugin, provenance_of
from foxing.v1.item_pb2 import Item


class CorrectStage:
    def __init__(self, corrector: str, options: Mapping[str, object]) -> None:
        self._corrector: Corrector
        self._corrector, settings = build_plugin("corrector", corrector, options)
        self.provenance = provenance_of(corrector, self._corrector, settings)

    def __call__(self, item: Item) -> None:
        document = item.document
        if document.corrections or not document.text.strip():
            return
        try:
            changes = self._corrector.correct(document, item.request.language)
        except CannotCorrect as reason:
            document.warnings.append(f"not corrected: {reason}")
            return
        try:
            apply_changes(document, changes)
        except ValueError as error:
            raise BadItem(f"the corrector broke its contract: {error}") from error
