"""The output folder: each item's files as it finishes, and the totals at the end."""

import contextlib
import errno
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import BinaryIO

from foxing.document.confusions import ConfusionModel
from foxing.document.formats.tables import more_rows, spreadsheet
from foxing.errors import BadItem, WrongCall
from foxing.report import events
from foxing.report.comparison import Comparison
from foxing.report.formats import FILES, FORMATS, ORIGINAL
from foxing.report.html import write_report
from foxing.report.page_file import Stamp, page_path, page_script, read_stamp
from foxing.report.records import Record, json_line, record_of
from foxing.report.summary import Summary, summary_json
from foxing.runtime.files import open_whole, write_whole
from foxing.v1.item_pb2 import Item

DEFAULT_FORMATS = ("text", "alto")


def check_formats(formats: Sequence[str]) -> None:
    for name in formats:
        if name not in FORMATS:
            raise WrongCall(f"There is no format named '{name}'. Formats: {', '.join(FORMATS)}.")


def write_item(item: Item, out: Path, formats: Sequence[str] = DEFAULT_FORMATS) -> None:
    """Write a finished item's files. Raises `BadItem` if its name can make no file in `out`."""
    if not _stays_inside(item.name):
        raise BadItem(f"The name {item.name!r} is not a path below the output folder.")
    formats = [*formats, ORIGINAL] if item.document.corrections else formats
    files = {_path(item.name, out, name): FILES[name].render(item) for name in formats}
    earlier = read_stamp(item.name, out)
    kept = earlier.formats if earlier and earlier.id == item.id else []
    if earlier and not kept:
        remove_outputs(item.name, out)
    # The stamp vouches for the other files, so it is written after them.
    stamp = Stamp(item.id, sorted({*kept, *formats}))
    files[page_path(item.name, out)] = page_script(item, stamp)
    with _refusing_impossible_path(item.name):
        _write_all(files)


def has_outputs(item: Item, out: Path, formats: Sequence[str] = DEFAULT_FORMATS) -> bool:
    """Whether all of the item's files are there, and were made from the item with this id."""
    stamp = read_stamp(item.name, out)
    if stamp is None or stamp.id != item.id:
        return False
    needed = {*formats, *{ORIGINAL}.intersection(stamp.formats)}
    return all(name in stamp.formats and _path(item.name, out, name).is_file() for name in needed)


def remove_outputs(name: str, out: Path) -> None:
    """Remove the files that an earlier run wrote for this name, and no others."""
    if stamp := read_stamp(name, out):
        for format_name in FILES.keys() & stamp.formats:
            _path(name, out, format_name).unlink(missing_ok=True)
        page_path(name, out).unlink(missing_ok=True)


def write_totals(items: Iterable[Item], out: Path, comparison: Comparison | None = None) -> Summary:
    """Write the files that are of the whole run, reading `items` once."""
    confusions = ConfusionModel()

    def listed(listing: BinaryIO, table: BinaryIO) -> Iterator[tuple[Item, Record]]:
        table.write(spreadsheet([events.COLUMNS]))
        for item in items:
            record = record_of(item)
            listing.write(json_line(record))
            if record.events:
                table.write(more_rows(events.event_rows(record)))
            if record.character_edits is not None:
                confusions.add(item.alignment, item.scores)
            yield item, record

    with (
        open_whole(out / "items.jsonl") as listing,
        open_whole(out / "report.html") as report,
        open_whole(out / "events.csv") as table,
    ):
        summary = write_report(listed(listing, table), report, out.resolve().name, comparison)
    write_whole(out / "summary.json", summary_json(summary))
    if summary.scored:
        write_whole(out / "confusions.json", confusions.to_json())
    else:
        (out / "confusions.json").unlink(missing_ok=True)
    return summary


def _write_all(files: dict[Path, bytes]) -> None:
    """If one cannot be written, none stays, as no stamp would lead to it."""
    with contextlib.ExitStack() as undo:
        for path, data in files.items():
            new = not path.exists()
            write_whole(path, data)
            if new:
                undo.callback(path.unlink)
        undo.pop_all()


def _path(name: str, out: Path, format_name: str) -> Path:
    return out / format_name / f"{name}{FILES[format_name].suffix}"


def _stays_inside(name: str) -> bool:
    path = PurePath(f"{name}.txt")
    return bool(name) and "\0" not in name and not path.anchor and ".." not in path.parts


@contextlib.contextmanager
def _refusing_impossible_path(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in {errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST}:
            raise
        raise BadItem(f"No output file can be named for {name!r}: {error.strerror}.") from error
