"""An annotated corpus with a token a row, kept as it was written."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from foxing.document.formats.mentions import add_entities
from foxing.document.tags import (
    Chunk,
    chunks_of,
    common_type,
    scheme_of,
    split_tag,
    tags_of,
)
from foxing.v1.document_pb2 import Document, Entity


@dataclass(slots=True)
class Token:
    #: Counted from 0 among the file's lines.
    line: int
    cells: list[str]
    text: str
    tag: str
    #: What parts it from the next token in the running text.
    after: str = " "


@dataclass
class Article:
    """One document of a corpus."""

    name: str = ""
    language: str = ""
    tokens: list[Token] = field(default_factory=list)

    def document(self) -> Document:
        """The running text, with the mentions that the corpus tags."""
        spans = self._spans()
        text = "".join(token.text + token.after for token in self.tokens)
        document = Document(text=text[: spans[-1][1]] if spans else "")
        add_entities(
            document,
            (
                (spans[start][0], spans[end - 1][1], common_type(kind))
                for start, end, kind in chunks_of(token.tag for token in self.tokens)
            ),
        )
        return document

    def chunks(self, entities: Iterable[Entity]) -> list[Chunk]:
        """The tokens that each entity touches. A token that two touch goes to the first."""
        spans = self._spans()
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        chunks, taken = [], 0
        for entity in entities:
            first = max(bisect_right(ends, entity.start), taken)
            if first < (last := bisect_left(starts, entity.end)):
                chunks.append(Chunk(first, last, entity.type))
                taken = last
        return chunks

    def _spans(self) -> list[tuple[int, int]]:
        spans, start = [], 0
        for token in self.tokens:
            spans.append((start, start + len(token.text)))
            start += len(token.text) + len(token.after)
        return spans


@dataclass
class Table:
    #: With their line ends.
    lines: list[str]
    articles: list[Article]
    separator: str
    #: None where the file has tokens alone.
    tag_column: int | None
    #: The columns that a HIPE file names in its first line. Empty for CoNLL.
    columns: Sequence[str] = ()
    #: Columns that depend on the tags, and are blanked when those are replaced.
    dependent_columns: Sequence[int] = ()
    #: How the format spells a type that the file itself never uses.
    spellings: dict[str, str] = dataclasses.field(default_factory=dict)

    def tokens(self) -> list[Token]:
        return [token for article in self.articles for token in article.tokens]

    def with_entities(self, entities: Iterable[Iterable[Entity]]) -> str:
        """The file again, in its own scheme and spelling, with these entities for each article."""
        own_tags = [token.tag for token in self.tokens()]
        scheme = scheme_of(own_tags)
        own_types = sorted({split_tag(tag)[1] for tag in set(own_tags)}, reverse=True)
        spellings = self.spellings | {common_type(kind): kind for kind in own_types}
        lines = list(self.lines)
        for article, found in zip(self.articles, entities, strict=True):
            chunks = [
                chunk._replace(type=spellings.get(chunk.type, chunk.type))
                for chunk in article.chunks(found)
            ]
            tags = tags_of(chunks, len(article.tokens), scheme)
            for token, tag in zip(article.tokens, tags, strict=True):
                line = lines[token.line]
                lines[token.line] = self._row(token, tag) + line[len(line.rstrip("\r\n")) :]
        return "".join(lines)

    def _row(self, token: Token, tag: str) -> str:
        if self.tag_column is None:
            return self.separator.join([*token.cells, tag])
        cells = [
            "_" if column in self.dependent_columns else cell
            for column, cell in enumerate(token.cells)
        ]
        cells[self.tag_column] = tag
        return self.separator.join(cells)
