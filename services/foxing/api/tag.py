"""Labels a corpus with entities and links, token for token."""

import logging
from collections.abc import Callable
from pathlib import Path

from foxing.api.stages import extract_stage
from foxing.document.formats.corpus import is_edition, read_annotated, read_table
from foxing.document.formats.plain import blaming
from foxing.document.formats.tei import write_tei
from foxing.errors import BadItem, WrongCall
from foxing.extract.language import language_of
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request


def tag(
    corpus: str | Path,
    *,
    model: str | Path | None = None,
    extractor: str | None = None,
    lang: str = "",
    column: int | None = None,
    kb: str | Path | None = None,
    gold_mentions: bool = False,
) -> str:
    """Do what `foxing tag` does, and return the file's new content."""
    path = Path(corpus)
    if gold_mentions and not kb:
        raise WrongCall("--gold-mentions leaves only the links to predict, so it needs --kb PATH.")
    table = None if is_edition(path) else read_table(path, column and column - 1)
    if gold_mentions and table and table.tag_column is None:
        raise BadItem(f"{path}: no column holds entity tags; name it with --column")
    annotate = _relinking(Path(kb)) if kb and gold_mentions else _tagging(extractor, model, kb)

    def tagged(document: Document, language: str = "") -> Item:
        item = Item(name=path.stem, document=document, request=Request(language=lang or language))
        annotate(item)
        for warning in item.document.warnings:
            logging.getLogger(__name__).warning("%s: %s", path.name, warning)
        return item

    if table is None:
        return write_tei(tagged(read_annotated(path)[0])).decode()
    items = (tagged(article.document(), article.language) for article in table.articles)
    with blaming(path):
        return table.with_entities(item.document.entities for item in items)


def _tagging(
    extractor: str | None, model: str | Path | None, kb: str | Path | None
) -> Callable[[Item], None]:
    stage = extract_stage(extractor, model, kb).build()

    def annotate(item: Item) -> None:
        item.document.ClearField("entities")
        stage(item)

    return annotate


def _relinking(kb: Path) -> Callable[[Item], None]:
    from foxing.extract.linking.linker import Linker

    linker = Linker(kb)

    def annotate(item: Item) -> None:
        document = item.document
        document.language = item.request.language or language_of(document.text)
        for entity in document.entities:
            entity.ClearField("links")
        linker(document)

    return annotate
