"""Labels a corpus with an extractor's entities, token for token."""

import logging
from pathlib import Path

from foxing.api.stages import extract_stage
from foxing.document.formats.corpus import is_edition, read_annotated, read_table
from foxing.document.formats.tei import write_tei
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request


def tag(
    corpus: str | Path,
    *,
    model: str | Path | None = None,
    extractor: str | None = None,
    lang: str = "",
    column: int | None = None,
) -> str:
    """Do what `foxing tag` does, and return the file's new content."""
    path = Path(corpus)
    table = None if is_edition(path) else read_table(path, column and column - 1)
    stage = extract_stage(extractor, model).build()

    def tagged(document: Document, language: str = "") -> Item:
        document.ClearField("entities")
        item = Item(name=path.stem, document=document, request=Request(language=lang or language))
        stage(item)
        for warning in item.document.warnings:
            logging.getLogger(__name__).warning("%s: %s", path.name, warning)
        return item

    if table is None:
        return write_tei(tagged(read_annotated(path)[0])).decode()
    items = (tagged(article.document(), article.language) for article in table.articles)
    return table.with_entities(item.document.entities for item in items)
