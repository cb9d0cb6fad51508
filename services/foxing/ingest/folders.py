"""One pass over a file or a folder tree, with each input's reference."""

import contextlib
import functools
import logging
import os
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from foxing.errors import BadItem, WrongCall
from foxing.ingest.arrival import (
    Arrival,
    inputs_among,
    is_litter,
    is_readable,
    name_of,
    printable,
    references_by_stem,
)
from foxing.ingest.packages import Package, is_mets

log = logging.getLogger(__name__)

#: The folder in which a run keeps its state. Its parent holds outputs, never inputs.
STATE_FOLDER = ".foxing"


def walk(
    root: Path, skip: Collection[Path] = (), on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files' names, in order. Links are followed, each folder once."""
    visited = {path.resolve() for path in skip} - {root.resolve()}
    for folder_name, subfolders, file_names in os.walk(root, onerror=on_error, followlinks=True):
        folder = Path(folder_name)
        real = folder.resolve()
        if real in visited or (STATE_FOLDER in subfolders and folder != root):
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not is_litter(name))
        yield folder, sorted(file_names)


class References:
    """Finds an item's reference by its name, in a folder laid out like the input."""

    def __init__(self, truth: Path) -> None:
        if not truth.exists():
            raise WrongCall(f"--truth: there is no {truth}.")
        self._truth = truth
        self._listing = functools.lru_cache(maxsize=4)(self._list)

    def find(self, name: str) -> Path | None:
        if not self._truth.is_dir():
            return self._truth
        path = PurePosixPath(name)
        folder = self._truth / path.parent
        if not folder.is_dir():
            return None
        return self._listing(folder, folder.stat().st_ctime_ns).get(_composed(path.name))

    @staticmethod
    def _list(folder: Path, _changed_at: int) -> dict[str, Path]:
        names = [path.name for path in folder.iterdir()]
        found = references_by_stem(name for name in names if not is_litter(name))
        return {_composed(printable(stem)): folder / name for stem, name in found.items()}


def arrivals_in(
    location: Path, references: References | None = None, skip: Collection[Path] = ()
) -> Iterator[Arrival]:
    if not location.is_dir():
        yield _arrival(location, location.parent, references)
        return
    unreadable: list[OSError] = []
    for folder, inputs, _ in _sorted_out(walk(location, skip, unreadable.append)):
        for file_name in inputs:
            yield _arrival(folder / file_name, location, references)
    for error in unreadable:
        folder = Path(error.filename)
        name = printable(folder.relative_to(location).as_posix())
        yield Arrival(name, None, str(folder), error=f"the folder cannot be read: {error.strerror}")


def count_inputs(location: Path, skip: Collection[Path] = ()) -> int:
    """Count what `arrivals_in` will give, and say what it will pass over."""
    if not location.exists():
        raise WrongCall(f"There is no {location}.")
    if not location.is_dir():
        return 1
    inputs = others = 0
    examples: list[str] = []
    for _, found, unknown in _sorted_out(walk(location, skip)):
        inputs += len(found)
        others += len(unknown)
        examples = [*examples, *map(printable, unknown)][:3]
    if others:
        log.info("Passing over %d file(s) of other kinds, such as %s", others, ", ".join(examples))
    return inputs


def _sorted_out(
    folders: Iterable[tuple[Path, list[str]]],
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Each folder's inputs, and its files of other kinds. A METS file stands for all it lists."""
    packaged: set[Path] = set()
    for folder, file_names in folders:
        names = [name for name in file_names if not is_litter(name)]
        packages = [name for name in names if is_mets(folder / name)]
        for name in packages:
            with contextlib.suppress(BadItem):  # Reading it as an input will report it.
                packaged |= Package(folder / name).own_files()
        loose = [name for name in names if name not in packages and folder / name not in packaged]
        inputs = sorted([*packages, *inputs_among(loose)])
        yield folder, inputs, [name for name in loose if not is_readable(name)]


def _arrival(path: Path, root: Path, references: References | None) -> Arrival:
    name = name_of(path.relative_to(root))
    truth = references.find(name) if references else None
    if truth and truth.resolve() == path.resolve():
        truth = None  # A text compared with itself would flatter the totals.
    return Arrival(name, path, str(path.parent.resolve() / path.name), truth=truth)


def _composed(name: str) -> str:
    """macOS saves names with their accents apart."""
    return unicodedata.normalize("NFC", name)
