"""The blob store: a local folder or S3, through the same code.

A blob lies at SOURCE/DIGEST, where SOURCE is the digest of the user's file that it came from. All
that unfinished work on a file may need is then in one place, which makes pruning safe.
"""

import contextlib
import re
import secrets
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING

import pyzstd
from google.protobuf.message import Message
from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, S3Store

from foxing.document.blobs import blob_of_bytes, blob_of_file
from foxing.errors import BadItem, TryLater, WrongCall
from foxing.runtime.files import open_whole
from foxing.v1.item_pb2 import Blob, Item

if TYPE_CHECKING:
    from obstore.store import RetryConfig

_COMPRESSED = ".zst"
_KEY = re.compile(r"([0-9a-f]{64})/[0-9a-f]{64}(\.zst)?")
_WRONG_REGION = re.compile(
    "incorrectly configured region|IllegalLocationConstraint|AuthorizationHeaderMalformed"
)
_ALREADY_COMPRESSED = b"\xff\xd8"  # JPEG
_CACHED_FILES = 3
# Callers wait out an outage themselves, where they can say so and be stopped.
_BRIEF_RETRIES: "RetryConfig" = {
    "max_retries": 2,
    "retry_timeout": timedelta(seconds=30),
    "backoff": {
        "base": 2,
        "init_backoff": timedelta(seconds=0.1),
        "max_backoff": timedelta(seconds=2),
    },
}


def open_object_store(location: str, s3_endpoint: str = "") -> LocalStore | S3Store:
    if not location.startswith("s3://"):
        if "://" in location:
            raise WrongCall(f"The blob store is a folder or an s3:// URL, not '{location}'.")
        return LocalStore(Path(location).expanduser().absolute(), mkdir=True)
    return S3Store.from_url(
        location,
        config={"endpoint": s3_endpoint} if s3_endpoint else {},
        client_options={"allow_http": s3_endpoint.startswith("http://"), "timeout": "10m"},
        retry_config=_BRIEF_RETRIES,
    )


def blobs_in(message: Message) -> Iterator[Blob]:
    """Blobs are never repeated fields, so a document's many words are not walked."""
    for field, value in message.ListFields():
        if isinstance(value, Blob):
            yield value
        elif field.message_type and not field.is_repeated:
            yield from blobs_in(value)


def source_digest(item: Item) -> str:
    return item.source.blob.digest or "0" * 64


class BlobStore:
    """Raises `TryLater` while the store is away, and `BadItem` for a blob that is not in it."""

    def __init__(self, location: str, s3_endpoint: str = "") -> None:
        self._objects = open_object_store(location, s3_endpoint)
        self._cached: OrderedDict[Path, None] = OrderedDict()

    def put(self, blob: Blob, source: str) -> None:
        """Move the blob's content into the store."""
        key = f"{source}/{blob.digest}"
        with _store_errors():
            if blob.key:
                key = blob.key
            elif blob.path:
                # A file that changed since it was hashed would lie under a false name.
                self._objects.put(key, Path(blob.path))
                if blob_of_file(Path(blob.path)).digest != blob.digest:
                    raise BadItem("the file changed while it was being submitted")
            elif blob.data.startswith(_ALREADY_COMPRESSED):
                self._objects.put(key, blob.data)
            else:
                key += _COMPRESSED
                self._objects.put(key, pyzstd.compress(blob.data, 1))
        blob.ClearField("content")
        blob.key = key

    def offload(self, item: Item, keep_inline: int = 0) -> None:
        """Move all of the item's blobs into the store, but for new ones of few bytes."""
        for blob in blobs_in(item):
            if blob.key or blob.path or len(blob.data) > keep_inline:
                self.put(blob, source_digest(item))

    def read(self, blob: Blob) -> bytes:
        with _store_errors():
            data = bytes(self._objects.get(_checked(blob.key)).bytes())
        return pyzstd.decompress(data) if blob.key.endswith(_COMPRESSED) else data

    def fetch(self, item: Item, paths: Iterable[str], cache: Path | None = None) -> None:
        """Give content to the blobs at these paths, such as "scan.image".

        With a cache folder, users' files go there and not into memory, and the many frames of one
        file cost one download.
        """
        for path in paths:
            blob: Blob = attrgetter(path)(item)
            if not blob.key or blob.WhichOneof("content"):
                continue
            if cache is None or blob.key.endswith(_COMPRESSED):
                blob.data = self.read(blob)
            else:
                blob.path = str(self._download(blob, cache))

    def prune(self, source: str, keep: Collection[str], dry_run: bool) -> list[int]:
        """Delete a source's blobs but those with these keys. Returns the sizes of the deleted."""
        with _store_errors():
            unneeded = [
                entry for entry in self._objects.list(source).collect() if entry["path"] not in keep
            ]
            if unneeded and not dry_run:
                self._objects.delete([entry["path"] for entry in unneeded])
        return [entry["size"] for entry in unneeded]

    def check_access(self) -> None:
        """Write, read and delete a blob that belongs to no item."""
        probe = blob_of_bytes(secrets.token_bytes())
        source = probe.digest
        self.put(probe, source)
        self.read(probe)
        self.prune(source, keep=(), dry_run=False)

    def _download(self, blob: Blob, cache: Path) -> Path:
        path = cache / _checked(blob.key).partition("/")[2]
        if path not in self._cached:
            with _store_errors(), open_whole(path) as file:
                self._copy(blob.key, file)
        self._cached[path] = None
        self._cached.move_to_end(path)
        if len(self._cached) > _CACHED_FILES:
            self._cached.popitem(last=False)[0].unlink()
        return path

    def _copy(self, key: str, file: IO[bytes]) -> None:
        for chunk in self._objects.get(key).stream():
            file.write(chunk)


def _checked(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise BadItem(f"{key!r} is not the key of a blob")
    return key


def check_region(error: Exception) -> None:
    """S3 answers for a bucket in another region with a redirect or a 400, and no retry helps."""
    if _WRONG_REGION.search(str(error)):
        raise WrongCall("The bucket is in another region. Set AWS_REGION to its own.") from error


@contextlib.contextmanager
def _store_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if "NoSuchBucket" in str(error):
            raise WrongCall("The blob store's bucket does not exist. Create it first.") from error
        raise BadItem("one of its files is not there any more; submit it again") from error
    except (PermissionDeniedError, UnauthenticatedError) as error:
        raise WrongCall(
            "The blob store refused access. Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        ) from error
    except (BaseError, OSError) as error:
        check_region(error)
        raise TryLater(f"The blob store does not answer: {str(error).splitlines()[0]}") from error
