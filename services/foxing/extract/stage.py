"""The extract stage: finds a text's entities, links them, and finds its events."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from foxing.document.reading import ReadingText
from foxing.errors import BadItem
from foxing.extract.entities import EntityFinder
from foxing.extract.language import language_of
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Flag, Item, Provenance

# A quotation in Greek is no cause for a warning.
_NOTABLE_SHARE = 0.1


class ExtractStage:
    def __init__(
        self,
        extractor: str | None,
        options: Mapping[str, object],
        kb: str | None = None,
        events: Sequence[str] = (),
    ) -> None:
        """Without an extractor it finds events alone."""
        self._entities = EntityFinder(extractor, options) if extractor else None
        self.provenance = self._entities.provenance if self._entities else Provenance()
        #: By step, in the order in which they run.
        self._later: dict[str, Callable[[Document], None]] = {}
        if kb:
            from foxing.extract.linking.linker import Linker

            self._later["links"] = linker = Linker(Path(kb))
            self.provenance.settings["links"] = f"{linker.model} {linker.version}"
        if events:
            from foxing.extract.events.finder import EventFinder

            self._later["events"] = finder = EventFinder(events)
            self.provenance.settings["events"] = f"{finder.model} {finder.version}"

    def __call__(self, item: Item) -> None:
        offered = ["entities", *self._later] if self._entities else list(self._later)
        steps = item.request.extract or offered
        if missing := set(steps).difference(offered):
            raise BadItem(
                f"{' and '.join(sorted(missing))} were asked for, which this extract service "
                "cannot give; links need `foxing serve extract --kb PATH`"
            )
        document = item.document
        document.language = item.request.language or language_of(ReadingText(document.text).text)
        if self._entities and "entities" in steps:
            _find_entities(self._entities, item)
        for step, annotate in self._later.items():
            if step in steps:
                annotate(document)


def _find_entities(find: EntityFinder, item: Item) -> None:
    document = item.document
    find(document, document.language)
    if unknown := find.unknown_scripts(document.text, _NOTABLE_SHARE):
        item.flags.append(Flag.FLAG_UNKNOWN_SCRIPT)
        document.warnings.append(
            f"the entity model does not know this text's script ({', '.join(unknown)}); "
            "give --entity-model one that does"
        )
    # The reference's entities show how many survive the errors.
    if item.HasField("reference") and not item.reference.entities:
        find(item.reference, document.language)
