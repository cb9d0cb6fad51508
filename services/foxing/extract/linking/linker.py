"""Links a document's mentions: looks each up, weighs the evidence, and ranks."""

import re
from pathlib import Path

import numpy as np

import foxing
from foxing.document.formats.mentions import NIL
from foxing.document.languages import first_code
from foxing.extract.linking import evidence
from foxing.extract.linking.context import Context, around, stems_of, stems_of_words
from foxing.extract.linking.coreference import antecedents
from foxing.extract.linking.evidence import Question
from foxing.extract.linking.kinds import UNNAMED, kind_of
from foxing.extract.linking.knowledge import NOBODY, Entry, Knowledge, KnowledgeBase, year_of
from foxing.extract.linking.lookup import Lookup
from foxing.extract.linking.names import Name, parse_name
from foxing.extract.linking.ranker import UNFITTED, Ranker
from foxing.v1.document_pb2 import Document, Link

_MOST_LINKS = 5
_LEAST_CHANCE = 0.005


class Linker:
    def __init__(self, kb: Path, fitted: bool = True) -> None:
        self.base = KnowledgeBase(Path(kb))
        self.lookup = Lookup(self.base)
        saved = self.base.about.get("ranker")
        self.ranker = Ranker.from_json(saved) if saved and fitted else UNFITTED
        self.version = foxing.__version__
        self.model = f"{Path(kb).name} {self.base.fingerprint[:12]}"

    def __call__(self, document: Document) -> None:
        """Gives each entity its links. One that its source has linked keeps those."""
        questions, earlier = self.questions(document, self.base)
        for at, entity in enumerate(document.entities):
            if entity.links:
                continue
            if at in earlier:
                entity.links.extend(document.entities[earlier[at]].links)
            elif at in questions:
                entity.links.extend(self._links(questions[at]))
            else:
                entity.links.add(id=NIL, confidence=1.0)

    def questions(
        self, document: Document, knowledge: Knowledge
    ) -> tuple[dict[int, Question], dict[int, int]]:
        """By the entity's index: those with candidates, and those that repeat an earlier one."""
        text, entities = document.text, list(document.entities)
        kinds = [kind_of(entity.type) for entity in entities]
        names = [
            parse_name(entity.text or text[entity.start : entity.end], kind)
            for entity, kind in zip(entities, kinds, strict=True)
        ]
        earlier = antecedents(names)
        setting = evidence.Setting(
            first_code(document.language), year_of(document.date), self.base.summary["entries"]
        )
        questions = {}
        for at, (entity, name, kind) in enumerate(zip(entities, names, kinds, strict=True)):
            if at in earlier or entity.type in UNNAMED:
                continue
            if candidates := self.lookup(name, kind, knowledge):
                # The name itself would count twice.
                stems = stems_of(around(text, entity.start, entity.end)) - stems_of_words(name.core)
                context = Context(stems, self.base.about["rarity"])
                nobody = _uses_for_nobody(name, knowledge)
                questions[at] = evidence.question(name, kind, candidates, context, nobody, setting)
        asked = list(questions.values())
        # The first pass is unfitted, so that fitting does not change its own features.
        evidence.add_coherence(asked, [UNFITTED.chances(each.features) for each in asked])
        return questions, earlier

    def _links(self, asked: Question) -> list[Link]:
        chances = self.ranker.chances(asked.features)
        entries = [*(candidate.entry for candidate in asked.candidates), None]
        best = np.argsort(-chances, kind="stable")[:_MOST_LINKS]
        return [_link(entries[at], chances[at]) for at in best if chances[at] >= _LEAST_CHANCE]


def _uses_for_nobody(name: Name, knowledge: Knowledge) -> int:
    senses = knowledge.senses("".join(name.core))
    return sum(sense.uses for sense in senses if sense.entry == NOBODY and not sense.short)


def _link(entry: Entry | None, chance: float) -> Link:
    if entry is None:
        return Link(id=NIL, confidence=chance)
    return Link(id=entry.id, label=entry.label, uri=entry.uri or _uri(entry.id), confidence=chance)


def _uri(identifier: str) -> str:
    if re.fullmatch(r"Q\d+", identifier):
        return f"http://www.wikidata.org/entity/{identifier}"
    return identifier if identifier.startswith(("http://", "https://")) else ""
