"""Making and opening blobs, wherever their bytes lie."""

import contextlib
import hashlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from foxing.errors import BadItem
from foxing.v1.item_pb2 import Blob, SourceFile


def blob_of_bytes(data: bytes) -> Blob:
    return Blob(digest=hashlib.sha256(data).hexdigest(), size=len(data), data=data)


def blob_of_file(path: Path) -> Blob:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Blob(digest=digest, size=file.tell(), path=str(path.absolute()))


def open_blob(blob: Blob) -> BinaryIO:
    """Hosts fetch the blobs that a stage reads before they call it."""
    match blob.WhichOneof("content"):
        case "path":
            return Path(blob.path).open("rb")
        case "data":
            return io.BytesIO(blob.data)
    raise LookupError(f"blob {blob.digest} was not fetched from the blob store")


def read_blob(blob: Blob) -> bytes:
    with open_blob(blob) as file:
        return file.read()


@contextlib.contextmanager
def naming(file: SourceFile | str, role: str = "") -> Iterator[None]:
    """Make whatever goes wrong in reading the file a `BadItem` that begins with its name."""
    name = file if isinstance(file, str) else file.file_name
    try:
        yield
    except BadItem as error:
        named = str(error).startswith(name)
        raise BadItem(f"{role}{error}" if named else f"{role}{name}: {error}") from error
    except OSError as error:
        raise BadItem(f"{role}{name}: it cannot be read ({error.strerror})") from error
