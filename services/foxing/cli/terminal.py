"""Tables and users' text for a terminal."""

import unicodedata
from collections.abc import Iterable, Sequence

import click


def visible(text: str) -> str:
    """With no control character that a terminal would obey."""
    return "".join(
        "↵"
        if each == "\n"
        else ascii(each)[1:-1]
        if unicodedata.category(each) in ("Cc", "Cf")
        else each
        for each in text
    )


def percent(rate: float | None) -> str:
    return "undefined" if rate is None else f"{rate:.2%}"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is of names, the others of figures. Nothing is printed without rows."""
    table = [[f"{c:,}" if isinstance(c, int) else visible(str(c)) for c in row] for row in rows]
    if not table:
        return
    widths = [max(map(len, column)) for column in zip(heads, *table, strict=True)]
    for row in (heads, *table):
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        click.secho("  ".join(cells).rstrip(), bold=row is heads)
    click.echo()
