"""A watched folder. It is polled, as change notices do not cross NFS or SMB."""

import functools
import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from foxing.errors import WrongCall
from foxing.ingest.arrival import Arrival, name_of, printable
from foxing.ingest.feeds.disk import files_open_for_writing, listing_of, names_in
from foxing.ingest.feeds.feed import Seen
from foxing.ingest.feeds.settling import Files
from foxing.ingest.feeds.stock import Ready, Stock, files_listed_in
from foxing.ingest.folders import walk

# Only a thorough look notices a file that is written over in place. It takes a stat of each file,
# so it gets this share of the time.
_THOROUGH_SHARE = 0.02


class FolderFeed:
    poll_seconds = 1.0

    def __init__(
        self,
        root: Path,
        truth: Path | None,
        skip: Collection[Path],
        seen: Seen,
        settle_seconds: float,
    ) -> None:
        self._root = root
        self._truth = truth
        self._skip = [*skip, *([truth] if truth else [])]
        self._seen = seen
        self._stock = Stock(settle_seconds, lambda relative: files_listed_in(root / relative))
        # Each folder's and its references' times of change, from before it was last listed.
        self._marks: dict[PurePosixPath, list[int | None]] = {}
        self._next_thorough_look = 0.0

    def look(self) -> Iterator[Arrival]:
        if not self._root.is_dir():
            raise WrongCall(f"There is no folder {self._root} to watch.")
        started = time.monotonic()
        thorough = started >= self._next_thorough_look
        unreadable = self._observe(thorough)
        if thorough:
            cost = time.monotonic() - started
            self._next_thorough_look = time.monotonic() + cost / _THOROUGH_SHARE

        if self._stock.is_busy:
            for ready in self._stock.ready():
                yield from self._arrival(ready)
        for error in unreadable:
            if not isinstance(error, FileNotFoundError) and not self._seen(error.filename, ""):
                name = printable(Path(error.filename).relative_to(self._root).as_posix())
                reason = f"the folder cannot be read: {error.strerror}"
                yield Arrival(name, None, error.filename, error=reason)

    def _observe(self, thorough: bool) -> list[OSError]:
        """Show the stock the folders that may have changed. Returns why some cannot be read."""
        places = [self._root, *([self._truth] if self._truth else [])]
        marks = {
            folder: [_changed_at(place / folder) for place in places] for folder in self._marks
        }
        quiet = {
            folder
            for folder, mark in marks.items()
            if not thorough
            and mark == self._marks[folder]
            and not self._stock.shelf(folder).is_busy
        }
        if quiet and len(quiet) == len(marks):
            return []
        writers = functools.cache(files_open_for_writing)

        def observe(files: Files, place: Path, names: list[str]) -> None:
            being_written = writers().get(place.resolve(), ()) if files.moving else ()
            files.observe(listing_of(place, names, files, thorough), being_written)

        unreadable: list[OSError] = []
        self._marks = {}
        for place, file_names in walk(self._root, self._skip, unreadable.append):
            folder = PurePosixPath(place.relative_to(self._root).as_posix())
            self._marks[folder] = marks.get(folder, [])
            if folder not in quiet:
                shelf = self._stock.shelf(folder)
                observe(shelf.files, place, file_names)
                if self._truth:
                    observe(shelf.references, self._truth / folder, names_in(self._truth / folder))
        self._stock.keep_only(self._marks)
        return unreadable

    def _arrival(self, ready: Ready) -> Iterator[Arrival]:
        path = self._root / ready.path
        key = str(path.parent.resolve() / path.name)
        # A file that failed for its permissions comes again once they are put right.
        version = ready.version if os.access(path, os.R_OK) else ""
        if not self._seen(key, version) and path.exists():
            truth = self._truth / ready.reference if self._truth and ready.reference else None
            if truth and truth.resolve() == path.resolve():
                truth = None
            yield Arrival(name_of(ready.path), path, key, version, truth)


def _changed_at(folder: Path) -> int | None:
    try:
        return folder.stat().st_ctime_ns
    except OSError:
        return None
