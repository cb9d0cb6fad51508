"""Files that appear whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_PARTIAL = ".foxing-partial"


@contextlib.contextmanager
def open_whole(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and move the file into place only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(8).hex()}{_PARTIAL}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with open_whole(path) as file:
        file.write(data)


def remove_partial_files(folder: Path) -> None:
    """Clear what a killed writer left. The caller must be the folder's only writer."""
    for partial in folder.rglob(f".*{_PARTIAL}"):
        partial.unlink(missing_ok=True)
