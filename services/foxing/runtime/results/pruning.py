"""Deletes the blobs that nothing needs, safely while the feed runs."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import sqlalchemy as sa

from foxing.runtime.blob_store import BlobStore
from foxing.runtime.results.database import Database
from foxing.runtime.results.schema import Status, items, unpruned
from foxing.runtime.results.store import unpack_result
from foxing.v1.item_pb2 import Item


class Pruned(NamedTuple):
    blobs: int
    bytes: int


def prune(database: Database, blobs: BlobStore, dry_run: bool = False) -> Pruned:
    """All of a source file's blobs stay while any of its items waits or could be retried."""
    count = size = 0
    for source in _unpruned_sources(database):
        with database.writing() as connection:
            # This locks the row. A submitter takes the same lock before it uploads, so either its
            # item is seen below, or its upload follows our deletions.
            connection.execute(unpruned.delete().where(unpruned.c.source_digest == source))
            needed = _needed_keys(connection, source)
            if needed is not None:
                sizes = blobs.prune(source, needed, dry_run)
                count, size = count + len(sizes), size + sum(sizes)
            if needed is None or dry_run:
                connection.rollback()
    return Pruned(count, size)


def _unpruned_sources(database: Database) -> Iterator[str]:
    digest = unpruned.c.source_digest
    after = ""
    while True:
        with database.reading() as connection:
            query = sa.select(digest).where(digest > after).order_by(digest).limit(1000)
            sources = connection.scalars(query).all()
        if not sources:
            return
        after = sources[-1]
        yield from sources


def _needed_keys(connection: sa.Connection, source: str) -> set[str] | None:
    """None while all are needed."""
    keys: set[str] = set()
    query = sa.select(items.c.status, items.c.result).where(items.c.source_digest == source)
    for row in connection.execute(query):
        if row.status != Status.DONE:
            return None
        item = unpack_result(row.result)
        keys.update(attrgetter(path)(item).key for path in read_by_export(item))
    return keys


def read_by_export(item: Item) -> list[str]:
    """The blobs kept of a done item. A library's own OCR is the base of the enriched file."""
    return ["scan.preview"] if item.request.engine else ["scan.preview", "source.blob"]
