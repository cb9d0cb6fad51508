"""Writes the HTML report: the files in assets/, with a run's data between them as inert JSON."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from importlib import resources
from itertools import islice
from pathlib import Path
from string import Template
from typing import BinaryIO, NamedTuple

import msgspec

from foxing.report.comparison import Comparison
from foxing.report.events import MOST_EVENTS, ListedEvent, listed_events
from foxing.report.names import NameIndex
from foxing.report.page_data import page_data, page_key
from foxing.report.records import Record, record_of
from foxing.report.summary import Summary, summarize
from foxing.runtime.files import open_whole
from foxing.v1.item_pb2 import Item

_SCRIPTS = (
    *("elements", "plots", "list", "overview", "names", "events"),
    *("scan", "text", "page", "main"),
)
_ROWS_IN_A_BLOCK = 1000


class Row(NamedTuple):
    """A line of the page list."""

    key: str
    name: str
    status: str
    error: str | None
    cer: float | None
    wer: float | None
    character_edits: int | None
    estimated_cer: float | None
    confidence: float | None
    words: int | None
    entities: int | None
    interval: tuple[float, float] | None
    gain: int | None
    events: int | None
    corrections: int | None
    date: str | None


def write_standalone(items: Iterable[Item], path: Path, title: str = "Comparison") -> Summary:
    """A report in one file, with every page's data inside it."""
    results = ((item, record_of(item)) for item in items)
    with open_whole(path) as file:
        return write_report(_embedding(results, file), file, title)


def write_report(
    results: Iterable[tuple[Item, Record]],
    file: BinaryIO,
    title: str,
    comparison: Comparison | None = None,
) -> Summary:
    """Reads `results` once. The totals are known only then, so they come last in the file."""
    opening, closing = _frame()
    file.write(opening)
    index = NameIndex()
    events: list[ListedEvent] = []
    summary = summarize(_listing(results, file, index, events))
    summary.comparison = comparison
    run = {"title": title, "summary": summary, "fields": Row._fields, "names": index.names()}
    file.write(_block('id="run"', run | {"events": events}))
    file.write(closing)
    return summary


def _listing(
    results: Iterable[tuple[Item, Record]],
    file: BinaryIO,
    index: NameIndex,
    events: list[ListedEvent],
) -> Iterator[tuple[Item, Record]]:
    rows: list[list[object]] = []
    for item, record in results:
        rows.append(_trimmed(_row(record)))
        index.add(record)
        events += islice(listed_events(record), MOST_EVENTS - len(events))
        if len(rows) == _ROWS_IN_A_BLOCK:
            file.write(_block('class="rows"', rows))
            rows.clear()
        yield item, record
    file.write(_block('class="rows"', rows))


def _embedding(
    results: Iterable[tuple[Item, Record]], file: BinaryIO
) -> Iterator[tuple[Item, Record]]:
    for item, record in results:
        if record.status == "done":
            file.write(_block(f'id="data-{page_key(item.name)}"', page_data(item, record)))
        yield item, record


def _row(record: Record) -> Row:
    done = record.status == "done"
    extracted = record.entities or any(maker.stage == "extract" for maker in record.provenance)
    return Row(
        key=page_key(record.name),
        name=record.name,
        status=next((flag for flag in ("unread", "blank") if flag in record.flags), record.status),
        error=record.error,
        cer=record.cer,
        wer=record.wer,
        character_edits=record.character_edits,
        estimated_cer=record.estimated_cer,
        confidence=record.confidence,
        words=record.words if done else None,
        entities=len(record.entities) if done and extracted else None,
        interval=record.estimated_cer_interval,
        gain=round(record.gain or 0) or None,
        events=len(record.events) or None,
        corrections=len(record.corrections) or None,
        date=record.date,
    )


def _trimmed(row: Row) -> list[object]:
    cells: list[object] = list(row)
    while cells[-1] is None:
        cells.pop()
    return cells


def _block(attribute: str, data: object) -> bytes:
    # With no "<" in it, no text can end the element.
    encoded = msgspec.json.encode(data).replace(b"<", b"\\u003c")
    return b'<script type="application/json" %s>%s</script>\n' % (attribute.encode(), encoded)


def _frame() -> tuple[bytes, bytes]:
    """The report before and after its data."""
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    style = _asset("report.css")
    policy = (
        f"default-src 'none'; script-src 'self' file: {_allowed(script)}; "
        f"style-src {_allowed(style)}; img-src data:; base-uri 'none'"
    )
    opening, closing = _asset("report.html").split("$data\n")
    opening = Template(opening).substitute(policy=policy, style=style, script=script)
    return opening.encode(), closing.encode()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _allowed(content: str) -> str:
    digest = hashlib.sha256(content.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
