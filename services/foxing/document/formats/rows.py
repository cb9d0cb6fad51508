"""Reads a table that a user made: CSV or TSV, as any spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from foxing.document.formats.plain import blaming, read_text_file
from foxing.errors import BadItem

# A column's name, or several names for one column, of which the first is used in rows.
Column = str | tuple[str, ...]

_SEPARATORS = "\t;,|"
_MAX_TITLE_LINES = 30
# It ends a table that was copied out of Markdown.
_FENCE = ["```"]
# Spreadsheets group thousands, and data frames write 12.0.
_NUMBER_MARKS = re.compile(r"(?<=\d)[ ,.'’\u00a0\u202f](?=\d{3}(?!\d))|[.,]0{1,2}$")
_MOST_DIGITS = 15


class NoHeader(BadItem):
    """No row near the top names the columns that are needed."""


class Row(dict[str, str]):
    """Trimmed cells by the name of their column. A cell that the file lacks is empty."""

    __slots__ = ("line",)
    line: int

    def __missing__(self, column: str) -> str:
        return ""


def read_rows(
    path: Path, required: Sequence[Column], optional: Sequence[Column] = ()
) -> Iterator[Row]:
    """The rows below the header, which is the first row that has all of the required columns.

    Names are matched in lower case, with `_` for spaces and hyphens. Columns that were not asked
    for are kept under such names. Titles, empty rows and repeats of the header are passed over.
    """
    text = read_text_file(path)
    with blaming(path):
        yield from parse_rows(text, required, optional)


def parse_rows(
    text: str, required: Sequence[Column], optional: Sequence[Column] = ()
) -> Iterator[Row]:
    spellings = [(column,) if isinstance(column, str) else column for column in required]
    others = [column for column in optional if not isinstance(column, str)]
    names = {name: column[0] for column in [*spellings, *others] for name in column}
    lines = io.StringIO(text)
    top, separator, header = _header(lines, spellings)
    columns = _columns(header, names)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = top + 1
    try:
        for found in reader:
            cells = [cell.strip() for cell in found]
            if any(cells[len(columns) :]):
                raise BadItem(
                    f"line {line} has more cells than the header; "
                    f"put quotes around a cell that holds {separator!r}"
                )
            if any(cells) and cells not in (header, _FENCE):
                row = Row(zip(columns, cells, strict=False))
                row.line = line
                yield row
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise BadItem(f"line {line} has a stray or unclosed quote ({error})") from error


def whole_number(cell: str) -> int | None:
    """None if the cell holds anything else."""
    digits = _NUMBER_MARKS.sub("", cell)
    return int(digits) if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None


def _header(lines: Iterator[str], required: list[tuple[str, ...]]) -> tuple[int, str, list[str]]:
    """Its line number, the separator and its cells. The header settles the separator."""
    for number, line in enumerate(islice(lines, _MAX_TITLE_LINES), 1):
        fitting = []
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            present = set(map(_name, cells))
            if all(present.intersection(column) for column in required):
                fitting.append((separator, cells))
        if fitting:
            return number, *max(fitting, key=lambda found: len(found[1]))
    wanted = " and ".join(" or ".join(map(repr, column)) for column in required)
    raise NoHeader(f"it needs a header row that names the columns {wanted}")


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _columns(header: list[str], names: dict[str, str]) -> list[str]:
    own = [_name(cell) for cell in header]
    if twice := [name for name, count in Counter(own).items() if name and count > 1]:
        raise BadItem(f"two columns are called {twice[0]!r}; rename one")
    columns = list(own)
    # Where a file has several names for one column, the one listed first wins.
    for name, column in names.items():
        if name in own and column not in columns:
            columns[own.index(name)] = column
    return columns


def _name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.casefold())
