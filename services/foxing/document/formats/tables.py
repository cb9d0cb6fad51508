"""Writes CSV that a spreadsheet opens as it is, and in which no text becomes a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from foxing.document.formats import layout
from foxing.document.formats.mentions import answer
from foxing.v1.document_pb2 import Argument, Box, Place
from foxing.v1.item_pb2 import Item

_COLUMNS = (
    *("item", "kind", "type", "text", "start", "end", "confidence"),
    *("page", "left", "top", "right", "bottom"),
    *("link", "link_label", "link_uri", "event", "role", "value"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(item: Item) -> bytes:
    """A row for each line, each entity and each argument of an event."""
    rows = ((*row, *[None] * (len(_COLUMNS) - len(row))) for row in _rows(item))
    return spreadsheet([_COLUMNS, *rows])


def spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    # Without the byte-order mark, Excel reads the file in the system's old code page.
    return codecs.BOM_UTF8 + more_rows(rows)


def more_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """To append to what `spreadsheet` gave."""
    table = io.StringIO()
    # Quoted text stays in one cell even where the spreadsheet expects semicolons.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return table.getvalue().encode()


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
        link = answer(entity)
        yield (
            *(item.name, "entity", entity.type, entity.text),
            *(entity.start, entity.end, _rounded(layout.confidence_or_none(entity))),
            *_first_place(entity.places),
            *((link.id, link.label, link.uri) if link else ()),
        )
    for number, event in enumerate(item.document.events, 1):
        for argument in event.arguments or [Argument()]:
            span = (argument.start, argument.end) if argument.end else (None, None)
            yield (
                *(item.name, "event", event.type, argument.text),
                *(*span, _rounded(layout.confidence_or_none(event))),
                *_first_place(argument.places),
                *(None, None, None, number, argument.role, argument.value),
            )


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)


def _first_place(places: Sequence[Place]) -> tuple[int | None, ...]:
    return _place(places[0].page, places[0].box) if places else _place(0, None)


def _place(page: int, box: Box | None) -> tuple[int | None, ...]:
    return (page + 1, box.left, box.top, box.right, box.bottom) if box else (None,) * 5
