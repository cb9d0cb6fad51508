"""The objects below an S3 prefix, read as if they were a folder tree."""

import contextlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError

from foxing.errors import BadItem, TryLater, WrongCall
from foxing.ingest.arrival import Arrival, is_litter, name_of
from foxing.ingest.discovery import MAX_FILE_BYTES
from foxing.ingest.feeds.disk import listing_of, names_in
from foxing.ingest.feeds.feed import Seen, download_folder
from foxing.ingest.feeds.shelf import Listing, Ready, Shelf, Stamp
from foxing.runtime.blob_store import open_object_store

# Linux allows a file name 255 bytes, and S3 a key 1,024.
_LONGEST_FILE_NAME = 60


class BucketFeed:
    poll_seconds = 10.0

    def __init__(
        self,
        url: str,
        endpoint: str,
        truth: Path | None,
        scratch: Path,
        seen: Seen,
        settle_seconds: float,
    ) -> None:
        self._url = url.rstrip("/")
        with self._errors():
            self._objects = open_object_store(self._url, endpoint)
        self._truth = truth
        self._scratch = scratch
        self._seen = seen
        self._settle_seconds = settle_seconds
        self._shelves: dict[PurePosixPath, Shelf] = {}

    def look(self) -> Iterator[Arrival]:
        waiting, present = [PurePosixPath()], set()
        while waiting:
            present.add(folder := waiting.pop())
            listing, subfolders = self._list(folder)
            waiting += sorted(subfolders, reverse=True)
            shelf = self._shelves.setdefault(folder, Shelf(self._settle_seconds))
            settled_references = set()
            if self._truth:
                place = self._truth / folder
                references = listing_of(place, names_in(place), shelf.references, thorough=True)
                settled_references = shelf.references.observe(references)
            for ready in shelf.ready(shelf.files.observe(listing), settled_references):
                yield from self._arrival(folder, ready)
        self._shelves = {folder: self._shelves[folder] for folder in present}

    def _list(self, folder: PurePosixPath) -> tuple[Listing, list[PurePosixPath]]:
        # A folder at a time, as an object's neighbours decide whether it is an input.
        with self._errors():
            found = self._objects.list_with_delimiter(str(folder) if folder.parts else None)
        listing = {
            entry["path"].rpartition("/")[2]: Stamp(
                f"{entry['size']}-{entry['e_tag']}", entry["last_modified"].timestamp()
            )
            for entry in found["objects"]
        }
        subfolders = map(PurePosixPath, found["common_prefixes"])
        return listing, [each for each in subfolders if each != folder and not is_litter(each.name)]

    def _arrival(self, folder: PurePosixPath, ready: Ready) -> Iterator[Arrival]:
        relative = folder / ready.file_name
        name, key = name_of(relative), f"{self._url}/{relative}"
        if self._seen(key, ready.version):
            return
        try:
            with self._errors():
                path = self._download(relative)
        except BadItem as error:
            yield Arrival(name, None, key, error=f"{relative.name}: {error}")
        else:
            truth = (
                self._truth / folder / ready.reference if self._truth and ready.reference else None
            )
            if path:
                yield Arrival(name, path, key, ready.version, truth)

    def _download(self, relative: PurePosixPath) -> Path | None:
        """None if it was deleted since it was listed."""
        try:
            response = self._objects.get(str(relative))
        except FileNotFoundError:
            return None
        except PermissionDeniedError:
            raise BadItem("the store refused access to it, or has archived it") from None
        if response.meta["size"] > MAX_FILE_BYTES:
            raise BadItem(f"it is over the limit of {MAX_FILE_BYTES >> 30} GiB")
        with download_folder(self._scratch) as folder:
            path = folder / relative.name[-_LONGEST_FILE_NAME:]
            with path.open("wb") as file:
                file.writelines(response.stream())
            return path

    @contextlib.contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            if "NoSuchBucket" in str(error):
                raise WrongCall(f"The bucket of {self._url} does not exist.") from error
            if isinstance(error, PermissionDeniedError | UnauthenticatedError) or "403 F" in reason:
                raise WrongCall(
                    f"{self._url} refused access. "
                    "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
                ) from error
            raise TryLater(f"Cannot read {self._url}: {reason}.") from error
