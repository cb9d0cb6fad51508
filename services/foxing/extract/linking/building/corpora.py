"""Linked corpora give names as they are really printed, with their contexts and dates."""

from collections.abc import Iterator
from pathlib import Path

from foxing.document.formats.corpus import is_edition, read_annotated, read_table
from foxing.document.languages import first_code
from foxing.errors import BadItem
from foxing.extract.language import language_of
from foxing.extract.linking.building.records import Origin, Record, Use
from foxing.extract.linking.context import around, stems_of
from foxing.extract.linking.kinds import UNNAMED, kind_of
from foxing.extract.linking.knowledge import era_of, year_of
from foxing.v1.document_pb2 import Document


def read_linked(path: Path, language: str = "") -> list[Document]:
    """Its documents, each with its language."""
    if is_edition(path):
        pairs = [(document, document.language) for document in read_annotated(path)]
    else:
        pairs = [(article.document(), article.language) for article in read_table(path).articles]
    for document, stated in pairs:
        document.language = first_code(language or stated) or language_of(document.text)
        # An edition points into its index of names as "#p12".
        for link in (link for entity in document.entities for link in entity.links):
            link.id = link.id.removeprefix("#")
    if not any(entity.links for document, _ in pairs for entity in document.entities):
        raise BadItem(f"{path}: none of its mentions has a link")
    return [document for document, _ in pairs]


def uses_in(document: Document) -> Iterator[tuple[str, Use]]:
    """Each with the id that it is linked to, which may be NIL."""
    era = era_of(year_of(document.date) or 0)
    for entity in document.entities:
        if entity.links and entity.type not in UNNAMED:
            stems = sorted(stems_of(around(document.text, entity.start, entity.end)))
            kind = int(kind_of(entity.type))
            use = Use(entity.text, Origin.CORPUS, document.language, 1, kind, era, stems)
            yield entity.links[0].id, use


def read_corpus(path: Path) -> Iterator[Record]:
    for document in read_linked(path):
        for identifier, use in uses_in(document):
            yield Record(identifier, uses=[use], kinds=use.kind)
