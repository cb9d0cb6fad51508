"""Step 1: finds the entries that a mention may name, in spite of OCR errors and old spellings."""

import enum
import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.document.confusions import ConfusionModel
from foxing.extract.linking import grams
from foxing.extract.linking.coreference import Agreement, agreement
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.knowledge import NOBODY, Entry, Knowledge, KnowledgeBase, Sense
from foxing.extract.linking.names import Name
from foxing.extract.linking.spelling import channel_of, skeleton_of

CANDIDATES = 12

# Each sieve is dearer and finer than the last: shared trigrams, edit distance, the channel.
_MOST_POSTINGS = 100_000
_BY_TRIGRAMS = 200
_BY_DISTANCE = 16
_BY_COST = 8
_SENSES_OF_A_MISREADING = 6
_MOST_COST_A_LETTER = 3.0
# A key of this length is seldom one name by a misreading of another.
_UNMISTAKABLE = 7
_MOST_WORDS = 8
_ENDINGS = ("s", "es", "n", "en", "er")


class Part(enum.Enum):
    """What of the mention was looked up."""

    WHOLE = enum.auto()
    CORE = enum.auto()
    UNINFLECTED = enum.auto()
    SURNAME = enum.auto()
    SOME_WORDS = enum.auto()


_DOUBT = {Part.WHOLE: 0, Part.CORE: 0.3, Part.UNINFLECTED: 1, Part.SURNAME: 1, Part.SOME_WORDS: 3}


class Candidate(NamedTuple):
    entry: Entry
    sense: Sense
    part: Part
    #: The knowledge base's key, and the cost of reading it as that part of the mention.
    key: str
    cost: float
    #: The uses of the key in all of its senses.
    key_uses: int
    forenames: Agreement


class Lookup:
    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self._channel = channel_of(ConfusionModel.from_json(base.about["confusions"]))
        self.similar = functools.lru_cache(maxsize=2**14)(self._similar)

    def __call__(self, name: Name, kind: Kind, knowledge: Knowledge) -> list[Candidate]:
        """The most plausible first. `knowledge` is the base, or a view of it."""
        best: dict[int, tuple[float, Candidate]] = {}
        for part, key, cost in self._keys(name, knowledge):
            senses = knowledge.senses(key)
            uses = sum(sense.uses for sense in senses)
            for sense in senses[:_SENSES_OF_A_MISREADING] if cost else senses:
                if sense.entry != NOBODY:
                    entry = knowledge.entry(sense.entry)
                    forenames = agreement(name.forenames, entry.forenames)
                    candidate = Candidate(entry, sense, part, key, cost, uses, forenames)
                    score = _plausibility(candidate, kind)
                    if sense.entry not in best or score > best[sense.entry][0]:
                        best[sense.entry] = score, candidate
        ranked = sorted(best.values(), key=lambda pair: -pair[0])
        return [candidate for _, candidate in ranked[:CANDIDATES]]

    def _keys(self, name: Name, knowledge: Knowledge) -> Iterator[tuple[Part, str, float]]:
        parts: dict[str, Part] = {}
        for key, part in _parts(name):
            if key and key not in parts:
                parts[key] = part
                yield part, key, 0.0
        main = [key for key, part in parts.items() if part in (Part.WHOLE, Part.CORE)]
        if any(
            len(key) >= _UNMISTAKABLE and sense.entry != NOBODY and not sense.short
            for key in main
            for sense in knowledge.senses(key)
        ):
            return
        for key, part in parts.items():
            if part in (Part.WHOLE, Part.CORE, Part.SURNAME):
                yield from ((part, other, cost) for other, cost in self.similar(key))

    def _similar(self, key: str) -> list[tuple[str, float]]:
        """Other keys that may have been read as this one, with the cost, cheapest first."""
        near = process.extract(
            key,
            self._sharing_trigrams(skeleton_of(key)),
            scorer=Levenshtein.distance,
            score_cutoff=1 + len(key) // 3,
            limit=_BY_DISTANCE,
        )
        costs = [(other, self._channel.cost(other, key)) for other, edits, _ in near if edits]
        likely = [pair for pair in costs if pair[1] <= _MOST_COST_A_LETTER * len(key)]
        return sorted(likely, key=lambda pair: pair[1])[:_BY_COST]

    def _sharing_trigrams(self, skeleton: str) -> list[str]:
        if len(skeleton) not in grams.LENGTHS:
            return []
        slack = 1 + len(skeleton) // 7
        own = set(grams.trigrams([skeleton])[0].tolist())
        lists = self._base.postings(own, len(skeleton) - slack, len(skeleton) + slack)
        lists.sort(key=len)
        # The commonest trigrams say least, and would cost most.
        while len(lists) > 3 and sum(map(len, lists)) > _MOST_POSTINGS * grams.NUMBER.itemsize:
            lists.pop()
        held = np.frombuffer(b"".join(lists), grams.NUMBER)
        numbers, shared = np.unique(held, return_counts=True)
        # Spellings are numbered by fame, which thus decides ties.
        chosen = numbers[np.argsort(-shared.astype(np.int8), kind="stable")[:_BY_TRIGRAMS]]
        return self._base.spellings(np.sort(chosen).tolist())


def _parts(name: Name) -> Iterator[tuple[str, Part]]:
    core = "".join(name.core)
    yield name.whole, Part.WHOLE
    yield core, Part.CORE
    if len(name.surname) > 2:
        yield name.surname, Part.SURNAME
    for ending in _ENDINGS:
        if core.endswith(ending) and len(core) - len(ending) > 2:
            yield core.removesuffix(ending), Part.UNINFLECTED
    words = name.words[:_MOST_WORDS]
    for start in range(len(words)):
        for end in range(start + 1 + bool(name.surname), len(words) + 1):
            if len(key := "".join(words[start:end])) > 3:
                yield key, Part.SOME_WORDS


def fame(entry: Entry) -> float:
    """The logarithm of a rough prior, from whatever its sources tell."""
    return (
        0.5 * math.log1p(sum(entry.uses.values()))
        + 0.3 * math.log1p(entry.sitelinks)
        + 0.06 * math.log1p(entry.population)
        + 0.5 * math.log1p(entry.names)
    )


def _plausibility(candidate: Candidate, kind: Kind) -> float:
    entry, sense = candidate.entry, candidate.sense
    return (
        fame(entry)
        + 0.5 * math.log1p(sense.uses)
        - 0.5 * candidate.cost
        - _DOUBT[candidate.part]
        - sense.short
        - 3 * bool(kind and entry.kinds and not int(kind) & entry.kinds)
        + 2 * candidate.forenames
    )
