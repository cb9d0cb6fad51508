"""Decides, for one folder that is still being filled, which inputs are ready to hand over."""

import time
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from foxing.ingest.arrival import (
    TIFF_SUFFIXES,
    inputs_among,
    is_litter,
    is_text,
    references_by_stem,
)

# A file this old has arrived, even if its server's clock is not ours.
_LONG_AGO = 2 * 3600
# How many settling times a text may wait for a scan whose reference it could be.
_TEXT_PATIENCE = 60


class Stamp(NamedTuple):
    version: str
    #: When it was last touched, by the clock of whatever stores it.
    touched_at: float


Listing = dict[str, Stamp]


class Ready(NamedTuple):
    file_name: str
    #: A file name in the folder of references.
    reference: str | None
    version: str


class Files:
    """One folder's files, and which of them are still changing."""

    def __init__(self, settle_seconds: float) -> None:
        self._settle_seconds = settle_seconds
        self.stamps: Listing = {}
        #: When we last saw each of them change.
        self.moving: dict[str, float] = {}

    def observe(self, stamps: Listing, being_written: Collection[str] = ()) -> set[str]:
        """Returns the files that have just come to rest."""
        now, long_ago = time.monotonic(), time.time() - _LONG_AGO
        for name, stamp in stamps.items():
            if stamp != self.stamps.get(name) or name in being_written:
                is_old = stamp.touched_at < long_ago and name not in self.stamps
                self.moving[name] = now - self._settle_seconds if is_old else now
        self.stamps = stamps
        before, self.moving = self.moving, {}
        for name, changed_at in before.items():
            if name in stamps and (
                now - changed_at < self._settle_seconds or name in being_written
            ):
                self.moving[name] = changed_at
        return {name for name in before if name in stamps and name not in self.moving}


class Shelf:
    """A folder of inputs, with the folder of its references."""

    def __init__(self, settle_seconds: float) -> None:
        self.files = Files(settle_seconds)
        self.references = Files(settle_seconds)
        self._text_patience = settle_seconds * _TEXT_PATIENCE
        self._due_since: dict[str, float] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._due_since or self.files.moving or self.references.moving)

    def ready(self, settled_files: set[str], settled_references: set[str]) -> Iterator[Ready]:
        """Takes what `observe` returned. An input stays due until its consumer asks for more."""
        changed = {*settled_files, *settled_references, *self._due_since}
        if not changed:
            return
        inputs, references = self._around(changed)
        now = time.monotonic()
        self._due_since = {
            name: self._due_since.get(name, now)
            for name in inputs
            if name in settled_files
            or name in self._due_since
            or not settled_references.isdisjoint(references.all_of(name))
        }
        scans_are_arriving = not all(map(is_text, self.files.moving))
        for name, since in list(self._due_since.items()):
            own = references.all_of(name)
            if name in self.files.moving or any(each in self.references.moving for each in own):
                continue
            if is_text(name) and scans_are_arriving and now - since < self._text_patience:
                continue
            stamps = [self.files.stamps[name], *(self.references.stamps[each] for each in own)]
            version = "+".join(stamp.version for stamp in stamps)
            yield Ready(name, references.whole(name), version)
            del self._due_since[name]

    def _around(self, changed: set[str]) -> tuple[list[str], "_References"]:
        """The inputs and references that these files may bear on: few, even in a huge folder."""
        roots = set(map(_root, changed))
        parents = set(map(_less_frame, roots))
        roots |= {root for root in map(_root, self.files.stamps) if root in parents}

        def near(names: Iterable[str]) -> list[str]:
            return [
                name
                for name in names
                if ((root := _root(name)) in roots or _less_frame(root) in roots)
                and not is_litter(name)
            ]

        inputs = inputs_among(near(self.files.stamps))
        if self._text_patience:
            # In a watch, its scan may come at any time.
            inputs = [name for name in inputs if not PurePath(name.lower()).stem.endswith(".gt")]
        return inputs, _References(near(self.references.stamps))


class _References:
    def __init__(self, file_names: list[str]) -> None:
        found = references_by_stem(file_names)
        self._by_stem = {_composed(stem): name for stem, name in found.items()}
        self._of_frames: defaultdict[str, list[str]] = defaultdict(list)
        for stem, name in sorted(self._by_stem.items()):
            self._of_frames[_less_frame(stem)].append(name)

    def whole(self, file_name: str) -> str | None:
        return self._by_stem.get(_composed(PurePath(file_name).stem))

    def all_of(self, file_name: str) -> list[str]:
        path = PurePath(file_name)
        is_tiff = path.suffix.lower() in TIFF_SUFFIXES
        of_frames = self._of_frames.get(_composed(path.stem), []) if is_tiff else []
        return list(filter(None, [self.whole(file_name), *of_frames]))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _root(file_name: str) -> str:
    return _composed(file_name.partition(".")[0])


def _less_frame(stem: str) -> str:
    return stem.rpartition("_")[0]
