"""One folder's loose inputs, each with the texts that go with it."""

import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from foxing.ingest.arrival import (
    PAGED_SUFFIXES,
    inputs_among,
    is_litter,
    is_text,
    references_by_stem,
)
from foxing.ingest.feeds.settling import Files


class Due(NamedTuple):
    """An input that is new or changed, and at rest with all that goes with it."""

    file_name: str
    #: The texts beside it, which may be its existing OCR.
    companions: list[str]
    #: A file name in the folder of references.
    reference: str | None
    version: str
    since: float


class Shelf:
    """A folder of inputs, with the folder of its references."""

    def __init__(self, settle_seconds: float) -> None:
        self.files = Files(settle_seconds)
        self.references = Files(settle_seconds)
        self._due_since: dict[str, float] = {}

    @property
    def is_busy(self) -> bool:
        both = self.files, self.references
        return bool(self._due_since) or any(each.moving or each.settled for each in both)

    def due(self, is_loose: Callable[[str], bool]) -> Iterator[Due]:
        """Each comes again at every call, until it is passed to `done`."""
        files, references = self.files, self.references
        changed = {*files.settled, *references.settled, *self._due_since}
        if not changed:
            return
        is_near = self._nearness(changed)
        names = [name for name in files.stamps if is_near(name) and is_loose(name)]
        beside, apart = _Texts(names), _Texts(filter(is_near, references.stamps))

        found, now = [], time.monotonic()
        earlier, self._due_since = self._due_since, {}
        for name in inputs_among(names):
            companions = [] if is_text(name) else beside.all_of(name)
            parts = [(files, each) for each in (name, *companions)]
            parts += [(references, each) for each in apart.all_of(name)]
            if name in earlier or any(each in place.settled for place, each in parts):
                self._due_since[name] = since = earlier.get(name, now)
                if not any(each in place.moving for place, each in parts):
                    version = "+".join(place.stamps[each].version for place, each in parts)
                    found.append(Due(name, companions, apart.best_for(name), version, since))
        files.settled.clear()
        references.settled.clear()
        yield from found

    def done(self, due: Due) -> None:
        del self._due_since[due.file_name]

    def _nearness(self, changed: set[str]) -> Callable[[str], bool]:
        """Whether these files may bear on a file. Few do, even in a huge folder."""
        roots = set(map(_root, changed))
        parents = set(map(_less_frame, roots))
        roots |= {root for root in map(_root, self.files.stamps) if root in parents}

        def is_near(name: str) -> bool:
            root = _root(name)
            return (root in roots or _less_frame(root) in roots) and not is_litter(name)

        return is_near


class _Texts:
    """Finds the texts that are named after a file, or after its frames."""

    def __init__(self, file_names: Iterable[str]) -> None:
        texts = sorted(filter(is_text, file_names))
        self._best = {_composed(stem): name for stem, name in references_by_stem(texts).items()}
        self._of_file: defaultdict[str, list[str]] = defaultdict(list)
        self._of_frames: defaultdict[str, list[str]] = defaultdict(list)
        for name in texts:
            for stem in map(_composed, references_by_stem([name])):
                self._of_file[stem].append(name)
                self._of_frames[_less_frame(stem)].append(name)

    def best_for(self, file_name: str) -> str | None:
        return self._best.get(_composed(PurePath(file_name).stem))

    def all_of(self, file_name: str) -> list[str]:
        path = PurePath(_composed(file_name))
        is_paged = path.suffix.lower() in PAGED_SUFFIXES
        of_frames = self._of_frames.get(path.stem, []) if is_paged else []
        return list(dict.fromkeys([*self._of_file.get(path.stem, []), *of_frames]))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _root(file_name: str) -> str:
    return _composed(file_name.partition(".")[0])


def _less_frame(stem: str) -> str:
    return stem.rpartition("_")[0]
