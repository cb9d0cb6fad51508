"""An annotated corpus as the texts of a study."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from foxing.document.events import trigger_of
from foxing.document.formats import corpus
from foxing.document.formats.corpus import triggers
from foxing.document.formats.corpus.table import Table
from foxing.document.noisy import Tokens
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item

# So many characters may follow the limit, to end a line.
_REST_OF_LINE = re.compile(r".{0,2000}(?=\n|\Z)")


@dataclass
class Page:
    #: The part of its text that it holds.
    start: int
    end: int
    #: With its name, its image and its truth.
    item: Item


@dataclass
class Text:
    """What an extractor reads whole: a document of a corpus, or a real scan's reference."""

    name: str
    gold: Document
    tokens: Tokens
    #: The corpus file that it is from, below the corpus's folder. None for a real scan.
    file: Path | None = None
    table: Table | None = None
    #: Its place among the table's articles.
    article: int = 0
    pages: list[Page] = field(default_factory=list)


def read_corpus(path: Path, tag_column: int | None, as_events: bool) -> list[Text]:
    if not path.is_dir():
        return list(_texts_in(path, Path(path.name), tag_column, as_events))
    return [
        text
        for file in corpus.files_in(path)
        for text in _texts_in(file, file.relative_to(path), tag_column, as_events)
    ]


def _texts_in(path: Path, file: Path, tag_column: int | None, as_events: bool) -> Iterator[Text]:
    if not corpus.is_table(path):
        for name, document in corpus.read_events(path):
            yield Text(name, document, Tokens.of_words(document.text), file)
        return
    table = corpus.read_table(path, tag_column)
    if as_events or triggers.marks_triggers(table):
        documents = triggers.read(table)
    else:
        documents = [article.document() for article in table.articles]
    for number, (article, document) in enumerate(zip(table.articles, documents, strict=True), 1):
        document.language = article.language
        name = article.name or f"{file}, document {number}"
        yield Text(name, document, Tokens(article.spans()), file, table, number - 1)


def limited(texts: Iterator[Text], limit: int | None, whole: bool) -> Iterator[Text]:
    """The first `limit` tokens, and the rest of their sentence or, if `whole`, their text."""
    for text in texts:
        if limit is not None and len(text.tokens) > limit and not whole:
            _cut(text, text.tokens[limit - 1][1])
        yield text
        if limit is not None and (limit := limit - len(text.tokens)) <= 0:
            return


def _cut(text: Text, end: int) -> None:
    gold = text.gold
    if rest := _REST_OF_LINE.match(gold.text, end):
        end = rest.end()
    spans = [(each.start, each.end) for event in gold.events for each in event.arguments]
    for start, stop in sorted(spans + [(each.start, each.end) for each in gold.entities]):
        end = max(end, stop) if start < end else end
    text.tokens = Tokens(text.tokens[index] for index in text.tokens.touched(0, end))
    text.gold = Document(
        text=gold.text[: text.tokens[-1][1]],
        language=gold.language,
        date=gold.date,
        entities=[entity for entity in gold.entities if entity.start < end],
        events=[event for event in gold.events if all(a.start < end for a in event.arguments)],
    )


def has_triggers(texts: list[Text]) -> bool:
    return any(trigger_of(event) for text in texts for event in text.gold.events)
