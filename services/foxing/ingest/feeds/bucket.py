"""The objects below an S3 prefix, read as if they were a folder tree."""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError

from foxing.errors import BadItem, TryLater, WrongCall
from foxing.ingest.arrival import Arrival, is_litter, is_readable, name_of
from foxing.ingest.discovery import MAX_FILE_BYTES
from foxing.ingest.feeds.disk import listing_of, names_in
from foxing.ingest.feeds.feed import Seen, Stopped, download_folder
from foxing.ingest.feeds.settling import Listing, Stamp
from foxing.ingest.feeds.stock import Ready, Stock, files_listed_in
from foxing.runtime.blob_store import check_region, open_object_store

_LONGEST_FILE_NAME = 255
_FEW_NEIGHBOURS = 8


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
        stop: threading.Event,
    ) -> None:
        self._url = url.rstrip("/")
        with self._errors():
            self._objects = open_object_store(self._url, endpoint)
        self._truth = truth
        self._scratch = scratch
        self._seen = seen
        self._stop = stop
        self._stock = Stock(settle_seconds, self._read_mets)

    def look(self) -> Iterator[Arrival]:
        waiting, present = [PurePosixPath()], []
        while waiting:
            if self._stop.is_set():
                raise Stopped
            present.append(folder := waiting.pop())
            listing, subfolders = self._list(folder)
            waiting += sorted(subfolders, reverse=True)
            shelf = self._stock.shelf(folder)
            shelf.files.observe(listing)
            if self._truth:
                place, references = self._truth / folder, shelf.references
                references.observe(listing_of(place, names_in(place), references, thorough=True))
        self._stock.keep_only(present)
        for ready in self._stock.ready():
            yield from self._arrival(ready)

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

    def _read_mets(self, relative: PurePosixPath) -> set[str] | None:
        # Each object that is looked into costs a request, at every start.
        neighbours = self._stock.shelf(relative.parent).files.stamps
        if "mets" not in relative.name.lower() and len(neighbours) > _FEW_NEIGHBOURS:
            return None
        with contextlib.suppress(BadItem), tempfile.TemporaryDirectory(prefix="foxing-") as folder:
            if self._download(relative, path := Path(folder, "file.xml")):
                return files_listed_in(path)
        return None

    def _arrival(self, ready: Ready) -> Iterator[Arrival]:
        name, key = name_of(ready.path), f"{self._url}/{ready.path}"
        if self._seen(key, ready.version):
            return
        try:
            with download_folder(self._scratch) as folder:
                if not self._download(ready.path, path := folder / ready.path.name):
                    folder.rmdir()
                    return
                for each in ready.companions:
                    if is_readable(each.name):
                        self._download(each, folder / each.relative_to(ready.path.parent))
        except BadItem as error:
            yield Arrival(name, None, key, error=str(error))
        else:
            truth = self._truth / ready.reference if self._truth and ready.reference else None
            yield Arrival(name, path, key, ready.version, truth)

    def _download(self, relative: PurePosixPath, path: Path) -> bool:
        """False if it was deleted since it was listed."""
        if self._stop.is_set():
            raise Stopped
        if len(relative.name.encode()) > _LONGEST_FILE_NAME:
            raise BadItem(f"{relative.name}: its name is longer than a file's may be")
        with self._errors():
            try:
                response = self._objects.get(str(relative))
            except FileNotFoundError:
                return False
            except PermissionDeniedError:
                raise BadItem(
                    f"{relative.name}: the store refuses it, or has archived it"
                ) from None
            if response.meta["size"] > MAX_FILE_BYTES:
                raise BadItem(
                    f"{relative.name}: it is over the limit of {MAX_FILE_BYTES >> 30} GiB"
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.writelines(response.stream())
        return True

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
            check_region(error)
            raise TryLater(f"Cannot read {self._url}: {reason}.") from error
