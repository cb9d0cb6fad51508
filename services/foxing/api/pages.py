"""Reading one file's pages, for callers that want the documents and no output folder."""

import tempfile
from pathlib import Path
from typing import Any

from foxing.api.run import run
from foxing.api.run_folder import stored_items
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document


def read_file(path: str | Path, **options: Any) -> list[Document]:
    """A document a page. The options are `run`'s. Raises `BadItem` if any page fails."""
    with tempfile.TemporaryDirectory(prefix="foxing-") as out:
        run(path, out, steps="text", formats=(), **options)
        items = list(stored_items(out))
    for item in items:
        if item.HasField("failure"):
            raise BadItem(item.failure.message)
    return [item.document for item in items]
