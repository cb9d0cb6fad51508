"""Copies finished items into an exported folder's database, so that it reads as a run's does."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice

import pyzstd
import sqlalchemy as sa

from foxing.runtime.blob_store import blobs_in, source_digest
from foxing.runtime.results.admission import digest_of, name_key
from foxing.runtime.results.database import Database
from foxing.runtime.results.schema import Status, items
from foxing.v1.item_pb2 import Item

_FEED = "export"
_BATCH = 100
_RESULT = sa.select(items.c.result).where(items.c.id == sa.bindparam("item_id"))


def mirrored(finished: Iterable[Item], database: Database, collection: str) -> Iterator[Item]:
    """Passes the items on. At their end, those that only an earlier export had are dropped."""
    remaining, seen = iter(finished), set[str]()
    while batch := list(islice(remaining, _BATCH)):
        with database.writing() as connection:
            for item in batch:
                _keep(connection, item, collection)
        seen.update(item.id for item in batch)
        yield from batch
    with database.writing() as connection:
        exported = connection.scalars(sa.select(items.c.id).where(items.c.feed == _FEED))
        for item_id in set(exported) - seen:
            connection.execute(items.delete().where(items.c.id == item_id))


def _keep(connection: sa.Connection, item: Item, collection: str) -> None:
    record = Item()
    record.CopyFrom(item)
    for blob in blobs_in(record):
        blob.ClearField("content")
    result = pyzstd.compress(record.SerializeToString(deterministic=True))
    if connection.scalar(_RESULT, {"item_id": item.id}) == result:
        return
    row = {
        "collection": collection,
        "name_key": name_key(item.name),
        "name": item.name,
        "id": item.id,
        "status": (Status.FAILED if item.HasField("failure") else Status.DONE).value,
        "engine": item.request.engine,
        "source_digest": source_digest(item),
        "feed": _FEED,
        **dict.fromkeys(("origin", "arrival", "settings"), digest_of(_FEED, item.id)),
        "handed_over": True,
        **dict.fromkeys(("admitted_at", "finished_at"), time.time()),
        "result": result,
    }
    connection.execute(items.insert().prefix_with("OR REPLACE"), row)
