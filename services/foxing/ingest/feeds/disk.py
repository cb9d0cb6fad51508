"""Looks at files on a local or network disk."""

import contextlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from foxing.ingest.feeds.settling import Files, Listing, Stamp


def stamp_of(path: str | Path) -> Stamp | None:
    """None for what is gone, or is no regular file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each file of a huge folder is slow)
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return Stamp(f"{status.st_size}-{status.st_mtime_ns}", status.st_ctime)


def listing_of(folder: Path, names: Iterable[str], known: Files, thorough: bool) -> Listing:
    """Unless thorough, it trusts that files which have come to rest stay so."""
    listing = {}
    for name in names:
        stamp = known.stamps.get(name)
        if name in known.moving:
            # NFS answers stat from a cache for up to a minute, but asks the server on open.
            with contextlib.suppress(OSError):
                os.close(os.open(folder / name, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
        if thorough or stamp is None or name in known.moving:
            stamp = stamp_of(f"{folder}/{name}")
        if stamp:
            listing[name] = stamp
    return listing


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


def files_open_for_writing() -> dict[Path, set[str]]:
    """By folder, as far as Linux shows them to this user. It catches a copy that has stalled."""
    found: dict[Path, set[str]] = {}
    for process in filter(str.isdecimal, names_in(Path("/proc"))):
        descriptors = Path("/proc", process, "fd")
        for number in names_in(descriptors):
            with contextlib.suppress(OSError):
                if (link := descriptors / number).lstat().st_mode & stat.S_IWUSR:
                    file = link.readlink()
                    found.setdefault(file.parent, set()).add(file.name)
    return found
