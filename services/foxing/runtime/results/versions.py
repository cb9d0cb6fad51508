"""For those who keep a copy of the results: which items are done, and which have changed."""

from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from foxing.runtime.results.admission import name_key
from foxing.runtime.results.database import Database
from foxing.runtime.results.schema import Status, items
from foxing.runtime.results.store import unpack_result
from foxing.v1.item_pb2 import Item

# An item that is done again keeps its id.
_VERSION = items.c.id + " " + sa.cast(items.c.finished_at, sa.Text)
# As an expression, lest SQLite pick the status index for a look-up by name.
_DONE = (items.c.status + "") == Status.DONE.value


def done_versions(database: Database, collection: str) -> dict[str, str]:
    """By name, in name order."""
    query = sa.select(items.c.name, _VERSION).where(items.c.collection == collection, _DONE)
    with database.reading() as connection:
        return {row[0]: row[1] for row in connection.execute(query.order_by(items.c.name_key))}


def done_items(
    database: Database, collection: str, names: Iterable[str]
) -> Iterator[tuple[Item, str]]:
    """With their versions. One that is no longer done is left out."""
    query = sa.select(items.c.result, _VERSION).where(
        items.c.collection == collection, items.c.name_key == sa.bindparam("key"), _DONE
    )
    with database.reading() as connection:
        for name in names:
            for result, version in connection.execute(query, {"key": name_key(name)}).all():
                yield unpack_result(result), version
