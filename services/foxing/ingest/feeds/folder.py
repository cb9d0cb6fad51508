"""A watched folder. It is polled, as change notices do not cross NFS or SMB."""

import functools
import os
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from foxing.errors import WrongCall
from foxing.ingest.arrival import Arrival, name_of, printable
from foxing.ingest.feeds.disk import files_open_for_writing, listing_of, names_in
from foxing.ingest.feeds.feed import Seen
from foxing.ingest.feeds.shelf import Files, Ready, Shelf
from foxing.ingest.folders import walk

# Only a thorough look notices a file that is written over in place. It takes a stat of each file,
# so it gets this share of the time.
_THOROUGH_SHARE = 0.02

Writers = Callable[[], dict[Path, set[str]]]


@dataclass
class _Folder:
    shelf: Shelf
    #: Its own and its references' times of change, as they were before it was last listed.
    marks: list[int | None] | None = None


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
        self._settle_seconds = settle_seconds
        self._folders: dict[Path, _Folder] = {}
        self._next_thorough_look = 0.0

    def look(self) -> Iterator[Arrival]:
        if not self._root.is_dir():
            raise WrongCall(f"There is no folder {self._root} to watch.")
        started = time.monotonic()
        thorough = started >= self._next_thorough_look
        marks = {folder: self._marks(folder) for folder in self._folders}
        quiet = {
            folder
            for folder, known in self._folders.items()
            if not thorough and known.marks == marks[folder] and not known.shelf.is_busy
        }
        if quiet and len(quiet) == len(self._folders):
            return

        writers = functools.cache(files_open_for_writing)
        unreadable: list[OSError] = []
        present = set()
        consumer_seconds = 0.0
        for folder, file_names in walk(self._root, self._skip, unreadable.append):
            present.add(folder)
            if folder in quiet:
                continue
            known = self._folders.setdefault(folder, _Folder(Shelf(self._settle_seconds)))
            known.marks = marks.get(folder)
            ready = self._examine(folder, file_names, known.shelf, thorough, writers)
            handing_over = time.monotonic()
            for each in ready:
                yield from self._arrival(folder, each)
            consumer_seconds += time.monotonic() - handing_over
        self._folders = {path: known for path, known in self._folders.items() if path in present}
        if thorough:
            cost = time.monotonic() - started - consumer_seconds
            self._next_thorough_look = time.monotonic() + cost / _THOROUGH_SHARE

        for error in unreadable:
            if not isinstance(error, FileNotFoundError) and not self._seen(error.filename, ""):
                name = printable(Path(error.filename).relative_to(self._root).as_posix())
                reason = f"the folder cannot be read: {error.strerror}"
                yield Arrival(name, None, error.filename, error=reason)

    def _examine(
        self, folder: Path, file_names: list[str], shelf: Shelf, thorough: bool, writers: Writers
    ) -> Iterator[Ready]:
        def observe(place: Path, names: list[str], files: Files) -> set[str]:
            listing = listing_of(place, names, files, thorough)
            if not files.moving:
                return files.observe(listing)
            return files.observe(listing, writers().get(place.resolve(), ()))

        settled = observe(folder, file_names, shelf.files)
        if references := self._references_of(folder):
            return shelf.ready(settled, observe(references, names_in(references), shelf.references))
        return shelf.ready(settled, set())

    def _arrival(self, folder: Path, ready: Ready) -> Iterator[Arrival]:
        path = folder / ready.file_name
        key = str(folder.resolve() / ready.file_name)
        # A file that failed for its permissions comes again once they are put right.
        version = ready.version if os.access(path, os.R_OK) else ""
        if not self._seen(key, version) and path.exists():
            references = self._references_of(folder)
            truth = references / ready.reference if references and ready.reference else None
            if truth and truth.resolve() == path.resolve():
                truth = None
            yield Arrival(name_of(path.relative_to(self._root)), path, key, version, truth)

    def _references_of(self, folder: Path) -> Path | None:
        return self._truth / folder.relative_to(self._root) if self._truth else None

    def _marks(self, folder: Path) -> list[int | None]:
        return [_changed_at(each) for each in (folder, self._references_of(folder)) if each]


def _changed_at(folder: Path) -> int | None:
    try:
        return folder.stat().st_ctime_ns
    except OSError:
        return None
