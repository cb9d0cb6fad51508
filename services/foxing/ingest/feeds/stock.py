"""A tree of folders that is still being filled, and what in it is ready to hand over."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from foxing.errors import BadItem
from foxing.ingest.arrival import is_litter, is_text
from foxing.ingest.feeds.shelf import Due, Shelf
from foxing.ingest.packages import Package, is_mets

# How many settling times an input may wait for files that could yet claim it.
_PATIENCE = 60


def files_listed_in(path: Path) -> set[str] | None:
    """The paths below its folder that a METS file may mean. None for any other file."""
    if not is_mets(path):
        return None
    try:
        inside = (each for each in Package(path).own_files() if each.is_relative_to(path.parent))
    except BadItem:  # Reading it as an input will report it.
        return set()
    relative = (each.relative_to(path.parent) for each in inside)
    return {each.as_posix() for each in relative if ".." not in each.parts}


class Ready(NamedTuple):
    """Every path is below the tree's root; the reference's, below the folder of references."""

    path: PurePosixPath
    #: A package's files, or the texts beside a scan.
    companions: list[PurePosixPath]
    reference: PurePosixPath | None
    version: str


class Stock:
    """Show each shelf its folder, then take what is `ready`.

    `read_mets` answers for a file of the tree as `files_listed_in` does.
    """

    def __init__(
        self, settle_seconds: float, read_mets: Callable[[PurePosixPath], set[str] | None]
    ) -> None:
        self._settle_seconds = settle_seconds
        self._read_mets = read_mets
        self._shelves: dict[PurePosixPath, Shelf] = {}
        # Each METS file with the paths that it may mean, and the other way round.
        self._listed: dict[PurePosixPath, set[str]] = {}
        self._listed_by: defaultdict[str, set[PurePosixPath]] = defaultdict(set)
        self._due_packages: set[PurePosixPath] = set()

    def shelf(self, folder: PurePosixPath) -> Shelf:
        if folder not in self._shelves:
            self._shelves[folder] = Shelf(self._settle_seconds)
        return self._shelves[folder]

    def keep_only(self, folders: Collection[PurePosixPath]) -> None:
        self._shelves = {folder: self.shelf(folder) for folder in folders}

    @property
    def is_busy(self) -> bool:
        return bool(self._due_packages) or any(each.is_busy for each in self._shelves.values())

    def ready(self) -> Iterator[Ready]:
        """An input comes again at the next call, unless its consumer has asked for more."""
        self._note_packages()
        filling = {folder.parts[:1] for folder, each in self._shelves.items() if each.files.moving}
        for mets in sorted(self._due_packages):
            if package := self._package(mets):
                yield package
                self._due_packages.remove(mets)
        for folder, shelf in self._shelves.items():
            for due in shelf.due(self._looseness(folder)):
                if self._settle_seconds and PurePosixPath(due.file_name.lower()).stem.endswith(
                    ".gt"
                ):
                    shelf.done(due)  # In a watch, its scan may come at any time.
                elif not (folder.parts[:1] in filling and self._may_be_claimed(folder, due)):
                    companions = [folder / name for name in due.companions]
                    reference = folder / due.reference if due.reference else None
                    yield Ready(folder / due.file_name, companions, reference, due.version)
                    shelf.done(due)

    def _may_be_claimed(self, folder: PurePosixPath, due: Due) -> bool:
        """A text may be the reference of a scan to come, and a folder may be a package."""
        is_recent = time.monotonic() - due.since < _PATIENCE * self._settle_seconds
        return is_recent and bool(folder.parts or is_text(due.file_name))

    def _looseness(self, folder: PurePosixPath) -> Callable[[str], bool]:
        prefix = _prefix(folder)
        return lambda name: prefix + name not in self._listed_by

    def _note_packages(self) -> None:
        for mets in list(self._listed):
            shelf = self._shelves.get(mets.parent)
            if not shelf or mets.name not in shelf.files.stamps:
                self._forget(mets)
        for folder, shelf in self._shelves.items():
            for name in shelf.files.settled:
                if name.lower().endswith((".xml", ".mets")) and not is_litter(name):
                    self._learn(folder / name)
                self._due_packages |= self._listed_by.get(_prefix(folder) + name, set())

    def _learn(self, path: PurePosixPath) -> None:
        relative = self._read_mets(path)
        self._forget(path)
        if relative is not None:
            listed = {_prefix(path.parent) + each for each in (path.name, *relative)}
            self._listed[path] = listed
            for each in listed:
                self._listed_by[each].add(path)

    def _forget(self, mets: PurePosixPath) -> None:
        self._due_packages.discard(mets)
        for each in self._listed.pop(mets, ()):
            self._listed_by[each].remove(mets)
            if not self._listed_by[each]:
                del self._listed_by[each]

    def _package(self, mets: PurePosixPath) -> Ready | None:
        """None while one of its files is still arriving."""
        present, versions = [], []
        for path in sorted(map(PurePosixPath, self._listed[mets])):
            if shelf := self._shelves.get(path.parent):
                moving, stamp = shelf.files.moving, shelf.files.stamps.get(path.name)
                # A missing file may be on its way under a longer name, such as .0001.tif.part.
                if path.name in moving or (not stamp and any(path.name in each for each in moving)):
                    return None
                if stamp:
                    present.append(path)
                    versions.append(stamp.version)
        version = hashlib.sha256(" ".join(versions).encode()).hexdigest()
        return Ready(mets, [path for path in present if path != mets], None, version)


def _prefix(folder: PurePosixPath) -> str:
    return f"{folder}/" if folder.parts else ""
