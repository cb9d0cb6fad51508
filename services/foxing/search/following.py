"""Keeps an index level with a results database, which a run may be writing meanwhile."""

import contextlib
import logging
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from foxing.search.habits import refresh_habits
from foxing.search.index import Index

log = logging.getLogger(__name__)

# Items to a transaction. An update that is stopped loses no more than that.
_BATCH = 4000
# A file that was changed this lately may change again within the same tick of its clock.
_SETTLED_SECONDS = 2


def state_of(results: Path, confusions: Path) -> bytes:
    """Differs after any write to them. Empty while that cannot be relied on."""
    states = []
    for path in (results, results.with_name(f"{results.name}-wal"), confusions):
        with contextlib.suppress(FileNotFoundError):
            status = path.stat()
            if status.st_size and 0 <= time.time() - status.st_mtime < _SETTLED_SECONDS:
                return b""
            if status.st_size:
                states.append((path.name, status.st_size, status.st_mtime_ns))
    return msgspec.json.encode(states)


def catch_up(index: Index, results: Path, collection: str, confusions: Path) -> None:
    """The caller must be the index's only writer."""
    from foxing.runtime.results.database import Database, sqlite_url
    from foxing.runtime.results.versions import done_items, done_versions

    state = state_of(results, confusions)
    with contextlib.closing(Database(sqlite_url(results))) as database:
        current, indexed = done_versions(database, collection), index.versions()
        stale = [name for name, version in indexed.items() if current.get(name) != version]
        new = [name for name, version in current.items() if indexed.get(name) != version]
        if len(new) > _BATCH:
            log.info("Indexing %s items. Later searches start at once.", f"{len(new):,}")
        for names in _batches([name for name in stale if name not in current]):
            index.update((), removed=names)
        for names in _batches(new):
            replaced = [name for name in names if name in indexed]
            index.update(done_items(database, collection, names), removed=replaced)
    # It rewrites the whole index, which only a large update repays.
    if len(new) > max(_BATCH, len(indexed) / 4):
        index.compact()
    refresh_habits(index, confusions)
    index.set_fact("source", state)


def _batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    return (names[start : start + _BATCH] for start in range(0, len(names), _BATCH))
