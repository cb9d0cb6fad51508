"""The knowledge base as it would be without one document.

A base that was built from a corpus knows each of that corpus's names. A ranker fitted on the two
as they are would learn that a known name is always right, and an unknown one never.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from foxing.document.formats.mentions import NIL
from foxing.extract.linking.building.corpora import uses_in
from foxing.extract.linking.knowledge import NOBODY, Entry, KnowledgeBase, Sense
from foxing.v1.document_pb2 import Document

# Of a corpus that it was not built from, a base knows about half of the names.
_HELD_SHARE = 0.85

Key = TypeVar("Key")


def holds(base: KnowledgeBase, corpus: Sequence[Document]) -> bool:
    """Whether the base counted this corpus's mentions, itself or through a table of aliases."""
    linked = {
        (identifier, use.forms()[0])
        for document in corpus
        for identifier, use in uses_in(document)
        if identifier != NIL
    }
    known = sum(
        any(sense.uses and _id(base, sense) == identifier for sense in base.senses(key))
        for identifier, key in linked
    )
    return known >= _HELD_SHARE * len(linked)


class Without:
    def __init__(self, base: KnowledgeBase, document: Document) -> None:
        self._base = base
        self._names: dict[str, Counter[str]] = {}
        self._uses: dict[str, Counter[str]] = {}
        self._eras: dict[str, Counter[int]] = {}
        self._stems: dict[str, Counter[int]] = {}
        for identifier, use in uses_in(document):
            for key in use.forms():
                self._names.setdefault(key, Counter())[identifier] += 1
            self._uses.setdefault(identifier, Counter())[use.language] += 1
            self._eras.setdefault(identifier, Counter()).update([use.era])
            self._stems.setdefault(identifier, Counter()).update(use.stems)

    def senses(self, key: str) -> Sequence[Sense]:
        if not (own := self._names.get(key)):
            return self._base.senses(key)
        lessened = (
            replace(sense, uses=max(sense.uses - own[_id(self._base, sense)], 0))
            for sense in self._base.senses(key)
        )
        return [sense for sense in lessened if sense.uses or sense.listed]

    def entry(self, number: int) -> Entry:
        entry = self._base.entry(number)
        if entry.id not in self._uses:
            return entry
        return replace(
            entry,
            uses=_less(entry.uses, self._uses[entry.id]),
            eras=_less(entry.eras, self._eras[entry.id]),
            # A table of aliases brings neither eras nor stems.
            stems=_less(entry.stems, self._stems[entry.id]) if entry.eras else entry.stems,
        )


def _less(counts: Mapping[Key, int], own: Counter[Key]) -> dict[Key, int]:
    return dict(Counter(counts) - own)


def _id(base: KnowledgeBase, sense: Sense) -> str:
    return NIL if sense.entry == NOBODY else base.entry(sense.entry).id
