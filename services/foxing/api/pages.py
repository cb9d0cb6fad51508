"""Reading one input's pages, for callers that want the documents and no output folder."""

import tempfile
from pathlib import Path
from typing import Any

from foxing.document.formats import read_document
from foxing.errors import BadItem, WrongCall
from foxing.ingest.arrival import is_archive, is_image, is_pdf, printable
from foxing.ingest.packages import is_mets
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item


def read_file(path: str | Path, **options: Any) -> list[Document]:
    """The documents of a file or a package, in order. Raises `BadItem` if any page fails.

    Pages without text are recognized. The options are `run`'s.
    """
    path = Path(path)
    if not path.exists():
        raise WrongCall(f"There is no {path}.")
    name = path.name
    if path.is_dir() or is_image(name) or is_pdf(name) or is_archive(name) or is_mets(path):
        with tempfile.TemporaryDirectory(prefix="foxing-") as scratch:
            return _read_pages(path, Path(scratch), options)
    try:
        with path.open("rb") as file:
            return [read_document(file, printable(path))]
    except OSError as error:
        raise BadItem(f"{printable(path)}: it cannot be read ({error.strerror})") from error


def _read_pages(path: Path, scratch: Path, options: dict[str, Any]) -> list[Document]:
    from foxing.ingest.choices import Choices
    from foxing.ingest.discovery import items_of, needs_reading
    from foxing.ingest.folders import arrivals_in
    from foxing.ingest.texts import read_text

    choices = Choices(options.get("reread"), file_groups=tuple(options.get("file_groups", ())))
    items = [item for each in arrivals_in(path) for item in items_of(each, None, choices, scratch)]
    if not items:
        raise WrongCall(f"There are no scans or texts in {path}.")
    _raise_any_failure(items)
    if not any(map(needs_reading, items)):
        return [read_text(item.source, item.scan) for item in items]

    from foxing.api.run import run
    from foxing.api.run_folder import stored_items

    run(path, scratch / "out", steps="text", formats=(), **options)
    order = {item.name: number for number, item in enumerate(items)}
    items = sorted(stored_items(scratch / "out"), key=lambda item: order.get(item.name, len(order)))
    _raise_any_failure(items)
    return [item.document for item in items]


def _raise_any_failure(items: list[Item]) -> None:
    for item in items:
        if item.HasField("failure"):
            raise BadItem(item.failure.message)
