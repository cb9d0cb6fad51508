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
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document, Entity

#: What corpora write in the column of links where a token has none.
NO_LINK = frozenset({"", "_", "-", "O"})


@dataclass(slots=True)
class Token:
    #: Counted from 0 among the file's lines.
    line: int
    cells: list[str]
    text: str
    tag: str
    #: What parts it from the next token in the running text.
    after: str = " "
    #: The cell as written: ids, with "|" between them and the best first.
    link: str = ""

    def links(self) -> list[str]:
        return [] if self.link.strip() in NO_LINK else self.link.strip().split("|")


@dataclass
class Article:
    """One document of a corpus."""

    name: str = ""
    language: str = ""
    tokens: list[Token] = field(default_factory=list)
    date: str = ""

    def document(self) -> Document:
        """The running text, with the mentions that the corpus tags and links."""
        spans = self.spans()
        text = "".join(token.text + token.after for token in self.tokens)
        document = Document(text=text[: spans[-1][1]] if spans else "", date=self.date)
        add_entities(
            document,
            (
                (spans[start][0], spans[end - 1][1], common_type(kind))
                for start, end, kind in chunks_of(token.tag for token in self.tokens)
            ),
        )
        ends = [end for _, end in spans]
        for entity in document.entities:
            for link in self.tokens[bisect_right(ends, entity.start)].links():
                entity.links.add(id=link)
        return document

    def chunks(self, entities: Iterable[Entity]) -> list[Chunk]:
        """The tokens that each entity touches. A token that two touch goes to the first."""
        return [chunk for chunk, _ in self.placed(entities)]

    def placed(self, entities: Iterable[Entity]) -> list[tuple[Chunk, Entity]]:
        """Each of `chunks` beside its entity."""
        spans = self.spans()
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        chunks, taken = [], 0
        for entity in entities:
            first = max(bisect_right(ends, entity.start), taken)
            if first < (last := bisect_left(starts, entity.end)):
                chunks.append((Chunk(first, last, entity.type), entity))
                taken = last
        return chunks

    def spans(self) -> list[tuple[int, int]]:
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
    #: None where the file has no column of links.
    link_column: int | None = None

    def tokens(self) -> list[Token]:
        return [token for article in self.articles for token in article.tokens]

    def with_entities(self, entities: Iterable[Iterable[Entity]]) -> str:
        """The file again, in its own scheme and spelling, with these entities for each article.

        A file with no column for their links gets one at the end.
        """
        placed = [each.placed(found) for each, found in zip(self.articles, entities, strict=True)]
        linked = any(entity.links for pairs in placed for _, entity in pairs)
        own_tags = [token.tag for token in self.tokens()]
        scheme = scheme_of(own_tags)
        own_types = sorted({split_tag(tag)[1] for tag in set(own_tags)}, reverse=True)
        spellings = self.spellings | {common_type(kind): kind for kind in own_types}
        lines = list(self.lines)
        if linked and self.columns and self.link_column is None:
            raise BadItem("it has no NEL-LIT column to hold the links; add one")
        for article, pairs in zip(self.articles, placed, strict=True):
            chunks = [each._replace(type=spellings.get(each.type, each.type)) for each, _ in pairs]
            links = ["_"] * len(article.tokens)
            for (start, end, _), entity in pairs:
                cell = (
                    "|".join(link.id for link in entity.links).replace(self.separator, "_") or "_"
                )
                links[start:end] = [cell] * (end - start)
            tags = tags_of(chunks, len(article.tokens), scheme)
            for token, tag, link in zip(article.tokens, tags, links, strict=True):
                line = lines[token.line]
                row = self._row(token, tag, link if linked else None)
                lines[token.line] = row + line[len(line.rstrip("\r\n")) :]
        return "".join(lines)

    def _row(self, token: Token, tag: str, link: str | None) -> str:
        cells = [
            "_" if column in self.dependent_columns else cell
            for column, cell in enumerate(token.cells)
        ]
        for column, cell in ((self.tag_column, tag), (self.link_column, link)):
            if cell is not None:
                at = len(cells) if column is None else column
                cells += ["_"] * (at + 1 - len(cells))
                cells[at] = cell
        return self.separator.join(cells)
