"""Writes a CoNLL or HIPE file again, with the tokens that an engine read in place of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from foxing.document.formats.corpus.hipe import FLAG_COLUMN
from foxing.document.formats.corpus.table import Table, Token
from foxing.document.noisy import LOST, NoisyText
from foxing.document.tags import OUTSIDE, Chunk, Scheme, chunks_of, scheme_of, tags_of

_TAG = re.compile(r"[Oo_-]|[BIESUL][-_]\S+")
_NO_SPACE = "NoSpaceAfter"


@dataclass
class _Row:
    text: str
    #: What parts it from the next row in the text that was read. None at the text's end.
    after: str | None
    #: The source's tokens that went into it. Where there are none, it follows the row before.
    sources: list[int] = field(default_factory=list)
    #: The last of them that ends in it.
    ends: int | None = None


def write_noisy(table: Table, texts: Mapping[int, NoisyText]) -> str:
    """`texts` are by article. The tokens of other articles, or past a text's end, are left out."""
    tokens = table.tokens()
    schemes = {
        column: scheme_of([token.cells[column] for token in tokens if column < len(token.cells)])
        for column in _tag_columns(table, tokens)
    }
    numbered = not table.columns and all(token.cells[1:2] == [token.text] for token in tokens)
    rows: dict[int, list[list[str]]] = {}
    for article, text in texts.items():
        kept = table.articles[article].tokens[: len(text.source_tokens)]
        rows |= _ArticleRows(table, kept, text, int(numbered)).by_line(schemes)
    count = len(table.lines) if tokens[-1].line in rows else max(rows) + 1
    left_out: dict[int, list[list[str]]] = {token.line: [] for token in tokens}
    return "".join(_lines(table, left_out | rows, count, numbered))


def _tag_columns(table: Table, tokens: Sequence[Token]) -> Iterator[int]:
    """Beside the main one, those of nested mentions, finer types or phrases."""
    for column in range(1, len(tokens[0].cells)):
        values = {token.cells[column] for token in tokens if column < len(token.cells)}
        tagged = all(map(_TAG.fullmatch, values)) and any(len(value) > 1 for value in values)
        if column == table.tag_column or tagged:
            yield column


def _lines(
    table: Table, rows: dict[int, list[list[str]]], count: int, numbered: bool
) -> Iterator[str]:
    ending = "\r\n" if table.lines[0].endswith("\r\n") else "\n"
    added = 0
    for number, line in enumerate(table.lines[:count]):
        if number not in rows:
            added = 0
            yield line
            continue
        for cells in rows[number]:
            if numbered and cells[0].isdecimal():
                cells[0] = str(int(cells[0]) + added)
            added += 1
            yield table.separator.join(cells) + ending
        added -= 1


class _ArticleRows:
    def __init__(self, table: Table, tokens: list[Token], text: NoisyText, text_column: int):
        self._table, self._tokens, self._text, self._text_column = table, tokens, text, text_column
        ends = [*(start for start, _ in text.tokens), None][1:]
        self._read = [
            _Row(text.text[start:end], text.text[end:following] if following else None)
            for (start, end), following in zip(text.tokens, ends, strict=True)
        ]
        for index, place in enumerate(text.token_places):
            if place:
                for at in text.tokens.touched(*place):
                    self._read[at].sources.append(index)
                self._read[at].ends = index

    def by_line(self, schemes: dict[int, Scheme]) -> dict[int, list[list[str]]]:
        """For each of the source's lines, the rows that take its place."""
        mentions = self._carried([token.tag for token in self._tokens])
        rows, numbers, placed = self._with_placeholders(mentions)
        bases = self._bases(rows, placed)
        cells = [self._cells(row, base) for row, base in zip(rows, bases, strict=True)]
        for column, scheme in schemes.items():
            own = [
                token.cells[column] if column < len(token.cells) else "" for token in self._tokens
            ]
            chunks = [chunk for chunk, _ in placed]
            if column != self._table.tag_column:
                chunks = [
                    Chunk(numbers[read[0]], numbers[read[-1]] + 1, chunk.type)
                    for chunk, read in self._carried(own)
                    if read
                ]
            # Tags that need no change keep their spelling, and so does a column that is not used.
            if len(rows) != len(own) or chunks != list(chunks_of(own)):
                own = tags_of(chunks, len(rows), scheme) if chunks or OUTSIDE in own else []
            for row, tag in zip(cells, own, strict=False):
                row[column : column + 1] = [tag]
        self._unlink_outside(cells, bases, placed)
        found: dict[int, list[list[str]]] = {token.line: [] for token in self._tokens}
        line = 0
        for row, base in zip(cells, bases, strict=True):
            line = max(line, self._tokens[base].line)
            found[line].append(row)
        return found

    def _carried(self, tags: list[str]) -> list[tuple[Chunk, range]]:
        text, chunks = self._text, list(chunks_of(tags))
        spans = (text.carry(*text.source_tokens.span_of(range(*chunk[:2]))) for chunk in chunks)
        return list(zip(chunks, text.tokens.share_out(spans), strict=True))

    def _with_placeholders(
        self, mentions: list[tuple[Chunk, range]]
    ) -> tuple[list[_Row], list[int], list[tuple[Chunk, Chunk]]]:
        """The rows; the row of each token read; and each mention's rows beside its source."""
        lost = defaultdict(list)
        earliest = 0
        latest = [*(read.start for _, read in mentions if read), len(self._read)][::-1]
        for chunk, read in mentions:
            if read:
                earliest = read.stop
                latest.pop()
            else:
                offset = self._text.place_of_lost(self._text.source_tokens[chunk.start][0])
                following = self._text.tokens.touched(0, offset).stop
                lost[min(max(following, earliest), latest[-1])].append(chunk)
        rows: list[_Row] = []
        numbers, placed = [], []
        for index in range(len(self._read) + 1):
            for chunk in lost[index]:
                placed.append((Chunk(len(rows), len(rows) + 1, chunk.type), chunk))
                rows.append(_Row(LOST, " ", [chunk.start]))
            numbers.append(len(rows))
            rows += self._read[index : index + 1]
        placed += [
            (Chunk(numbers[read[0]], numbers[read[-1]] + 1, chunk.type), chunk)
            for chunk, read in mentions
            if read
        ]
        return rows, numbers, sorted(placed)

    def _bases(self, rows: list[_Row], placed: list[tuple[Chunk, Chunk]]) -> list[int]:
        """The source token whose other columns each row takes: within a mention, one of its own."""
        bases = [0]
        for row in rows:
            bases.append(row.sources[0] if row.sources else bases[-1])
        del bases[0]
        for chunk, source in placed:
            for at in range(chunk.start, chunk.end):
                bases[at] = min(max(bases[at], source.start), source.end - 1)
        return bases

    def _cells(self, row: _Row, base: int) -> list[str]:
        token = self._tokens[base]
        cells = list(token.cells)
        cells[self._text_column] = row.text
        columns = self._table.columns
        if columns[-1:] == [FLAG_COLUMN] and len(cells) == len(columns):
            last = None if row.ends is None else self._tokens[row.ends]
            as_before = last and row.after in (last.after, None)
            cells[-1] = last.cells[-1] if last and as_before else _flags(row.after)
        return cells

    def _unlink_outside(
        self, cells: list[list[str]], bases: list[int], placed: list[tuple[Chunk, Chunk]]
    ) -> None:
        """What was read beside a mention has its row, but not its link."""
        table = self._table
        columns = {at for at, name in enumerate(table.columns) if name.startswith("NEL-")}
        columns |= {table.link_column} if table.link_column else set()
        rows, sources = (
            {at for pair in placed for at in range(*pair[side][:2])} for side in (0, 1)
        )
        for at, (row, base) in enumerate(zip(cells, bases, strict=True)):
            if base in sources and at not in rows:
                row[:] = ("_" if column in columns else cell for column, cell in enumerate(row))


def _flags(gap: str | None) -> str:
    return _NO_SPACE if gap == "" else "EndOfLine" if gap and "\n" in gap else "_"
