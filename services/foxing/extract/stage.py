"""The extract stage: finds entities in the text as it reads, and traces them to the page."""

from collections.abc import Mapping

from foxing.document.places import Places
from foxing.document.reading import ReadingText, as_read
from foxing.extract.extractor import Extractor
from foxing.runtime.plugins import build_plugin
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Provenance


class ExtractStage:
    def __init__(self, extractor: str, options: Mapping[str, object]) -> None:
        self._extractor: Extractor
        self._extractor, settings = build_plugin("extractor", extractor, options)
        self.provenance = Provenance(
            component=extractor,
            version=self._extractor.version,
            model=self._extractor.model,
            settings=settings,
        )

    def __call__(self, item: Item) -> None:
        self._tag(item.document, item.request.language)
        # The reference's entities show how many survive the errors.
        if item.HasField("reference") and not item.reference.entities:
            self._tag(item.reference, item.request.language)

    def _tag(self, document: Document, language: str) -> None:
        printed = document.text
        reading, places = ReadingText(printed), Places(document)
        # The source's own tags are a person's work, and a model's guess does not replace them.
        tagged = bytearray(len(printed))
        for entity in document.entities:
            tagged[entity.start : entity.end] = b"\1" * len(printed[entity.start : entity.end])
        for mention in self._extractor.find(reading.text, language):
            if not 0 <= mention.start < mention.end <= len(reading.text):
                raise ValueError(f"{mention} lies outside the text")
            start, end = reading.printed_span(mention.start, mention.end)
            if not any(tagged[start:end]):
                document.entities.add(
                    start=start,
                    end=end,
                    type=mention.type,
                    text=as_read(printed[start:end]),
                    confidence=mention.confidence,
                    places=places(start, end),
                )
        document.entities.sort(key=lambda entity: (entity.start, entity.end))
