"""Finds entities in the text as it reads, and traces them to the page."""

import itertools
from collections.abc import Mapping

from foxing.document.places import Places
from foxing.document.reading import HYPHENS, SOFT_HYPHEN, ReadingText, as_read
from foxing.extract.extractor import PARAGRAPH_END, Extractor
from foxing.extract.language import script_shares
from foxing.extract.tagging import SHORT_LINE
from foxing.runtime.plugins import build_plugin, provenance_of
from foxing.v1.document_pb2 import Document


class EntityFinder:
    def __init__(self, extractor: str, options: Mapping[str, object]) -> None:
        self._extractor: Extractor
        self._extractor, settings = build_plugin("extractor", extractor, options)
        self.provenance = provenance_of(extractor, self._extractor, settings)

    def __call__(self, document: Document, language: str) -> None:
        printed = document.text
        reading, places = ReadingText(_in_paragraphs(document)), Places(document)
        # The source's own tags are a person's work, and a model's guess does not replace them.
        tagged = bytearray(len(printed))
        for entity in document.entities:
            tagged[entity.start : entity.end] = b"\1" * len(printed[entity.start : entity.end])
        for mention in self._extractor.find(reading.text, language):
            if not 0 <= mention.start < mention.end <= len(reading.text):
                raise ValueError(f"{mention} lies outside the text")
            start, end = reading.printed_span(mention.start, mention.end)
            # In a script that it never saw, what a model finds is noise.
            if not any(tagged[start:end]) and not self.unknown_scripts(printed[start:end], 0.5):
                document.entities.add(
                    start=start,
                    end=end,
                    type=mention.type,
                    text=as_read(printed[start:end]),
                    confidence=mention.confidence,
                    places=places(start, end),
                )
        document.entities.sort(key=lambda entity: (entity.start, entity.end))

    def unknown_scripts(self, text: str, least_share: float) -> list[str]:
        known = getattr(self._extractor, "scripts", None)
        shares = script_shares(text) if known else {}
        return [
            name
            for name, share in shares.items()
            if share >= least_share and name not in (known or ())
        ]


def _in_paragraphs(document: Document) -> str:
    """A region that ends in a full line may go on in the next column, even within a name."""
    text, parts, done = document.text, [], 0
    regions = [region.lines for region in document.regions if region.lines]
    for lines, following in itertools.pairwise(regions):
        start, end = lines[-1].start, lines[-1].end
        usual = max(line.end - line.start for line in (*lines[-3:], *following[:2]))
        is_short = end - start < SHORT_LINE * usual and text[end : end + 1] == "\n"
        if is_short and end >= done and text[end - 1] not in HYPHENS + SOFT_HYPHEN:
            parts.append(text[done:end])
            done = end + 1
    return PARAGRAPH_END.join([*parts, text[done:]])
