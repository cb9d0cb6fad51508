"""Turns an arrival into items, one a page, reading no more of it than headers and a digest."""

from pathlib import Path

from foxing.document.blobs import blob_of_file
from foxing.errors import BadItem
from foxing.ingest.arrival import Arrival, frame_name, is_text, printable
from foxing.ingest.folders import References
from foxing.ingest.frames import page_frames
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Item, SourceFile

MAX_FILE_BYTES = 4 * 2**30


def items_of(arrival: Arrival, references: References | None = None) -> list[Item]:
    """Each has its name and its files. What cannot be opened is one item, already failed."""
    try:
        if arrival.path is None:
            raise BadItem(arrival.error)
        return _pages(arrival, arrival.path, references)
    except BadItem as error:
        item = Item(name=arrival.name)
        fail(item, "ingest", Cause.CAUSE_BAD_INPUT, str(error))
        return [item]


def needs_reading(item: Item) -> bool:
    """Whether an engine must read it, as opposed to its being text already."""
    return not is_text(item.source.file_name)


def source_file(path: Path) -> SourceFile:
    file_name = printable(path.name)
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise BadItem(f"{file_name}: it is not a regular file")
        if size > MAX_FILE_BYTES:
            raise BadItem(f"{file_name}: it is over the limit of {MAX_FILE_BYTES // 2**30} GiB")
        return SourceFile(blob=blob_of_file(path), file_name=file_name)
    except OSError as error:
        raise BadItem(f"{file_name}: it cannot be read ({error.strerror})") from error


def _pages(arrival: Arrival, path: Path, references: References | None) -> list[Item]:
    source = source_file(path)
    try:
        frames = [0] if is_text(path.name) else page_frames(path)
    except (BadItem, OSError) as error:
        raise BadItem(f"{source.file_name}: {error}") from error
    pages = []
    for number, frame in enumerate(frames, 1):
        name, truth = arrival.name, arrival.truth
        if len(frames) > 1:
            name = frame_name(name, number)
            truth = references.find(name) if references else None
        source.part = frame
        pages.append(Item(name=name, source=source, truth=source_file(truth) if truth else None))
    return pages
