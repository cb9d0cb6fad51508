"""Writes CSV that a spreadsheet opens as it is, and in which no text becomes a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from foxing.document.formats import layout
from foxing.v1.document_pb2 import Box
from foxing.v1.item_pb2 import Item

_COLUMNS = (
    *("item", "kind", "type", "text", "start", "end", "confidence"),
    *("page", "left", "top", "right", "bottom"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(item: Item) -> bytes:
    """A row for each line and each entity."""
    return spreadsheet([_COLUMNS, *_rows(item)])


def spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    table = io.StringIO()
    # Quoted text stays in one cell even where the spreadsheet expects semicolons.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    # Without the byte-order mark, Excel reads the file in the system's old code page.
    return table.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


def _rows(item: Item) -> Iterator[Sequence[object]]:
    text = item.document.text
    for _, regions in layout.pages(item.document):
        for region in regions:
            for line in region.lines:
                yield (
                    *(item.name, "line", region.role, text[line.start : line.end]),
                    *(line.start, line.end, _rounded(layout.confidence_or_none(line))),
                    *_place(region.page, layout.box_or_none(line)),
                )
    for entity in item.document.entities:
        first = next(iter(entity.places), None)
        yield (
            *(item.name, "entity", entity.type, entity.text),
            *(entity.start, entity.end, _rounded(layout.confidence_or_none(entity))),
            *(_place(first.page, first.box) if first else _place(0, None)),
        )


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)


def _place(page: int, box: Box | None) -> tuple[int | None, ...]:
    return (page + 1, box.left, box.top, box.right, box.bottom) if box else (None,) * 5
