"""Stores how items ended, and answers questions about them. Every write is idempotent."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyzstd
import sqlalchemy as sa

from foxing.runtime.results.admission import name_key
from foxing.runtime.results.database import Database
from foxing.runtime.results.schema import Status, items
from foxing.v1.item_pb2 import Item

_PAGE_OF_ROWS = 100
_THIS_ITEM = items.c.id == sa.bindparam("item_id")
# Delivery is at least once, so a late copy must not undo a result.
_SAVE = (
    items.update()
    .where(_THIS_ITEM, items.c.status != Status.DONE.value)
    .values(
        submission=sa.case((sa.bindparam("keep_submission", type_=sa.Boolean), items.c.submission))
    )
)
_HAND_OVER = (
    items.update()
    .where(_THIS_ITEM)
    .values(
        handed_over=True,
        status=sa.case(
            {Status.ADMITTED.value: Status.WAITING.value},
            value=items.c.status,
            else_=items.c.status,
        ),
    )
)


class Counts(NamedTuple):
    waiting: int = 0
    done: int = 0
    failed: int = 0


def unpack_result(result: bytes) -> Item:
    return Item.FromString(pyzstd.decompress(result))


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, finished: Sequence[Item]) -> dict[str, tuple[Status, float]]:
        """Returns how and when each id ended, by the record. An item since replaced is left out."""
        rows = [
            {
                "item_id": item.id,
                "status": (Status.FAILED if item.HasField("failure") else Status.DONE).value,
                "keep_submission": item.HasField("failure"),
                "finished_at": time.time(),
                "result": pyzstd.compress(item.SerializeToString()),
            }
            for item in sorted(finished, key=lambda item: item.id)  # One order, so no deadlock.
        ]
        ended = sa.select(items.c.id, items.c.status, items.c.finished_at)
        with self._database.writing() as connection:
            connection.execute(_SAVE, rows)
            found = connection.execute(ended.where(items.c.id.in_([item.id for item in finished])))
            return {row.id: (Status(row.status), row.finished_at) for row in found}

    def fail_after_all(self, item: Item) -> None:
        """For an item that was done, but whose files cannot be written."""
        with self._database.writing() as connection:
            reopen = items.update().where(items.c.id == item.id)
            connection.execute(reopen, {"status": Status.ADMITTED.value})
        self.save([item])

    def keep_submissions(self, submitted: Iterable[Item]) -> None:
        rows = [{"item_id": item.id, "submission": item.SerializeToString()} for item in submitted]
        self._update(items.update().where(_THIS_ITEM), rows)

    def mark_handed_over(self, ids: Iterable[str]) -> None:
        self._update(_HAND_OVER, [{"item_id": item_id} for item_id in ids])

    def retry(self, item_id: str, send: Callable[[Item], None]) -> bool:
        """Send a failed item as it was submitted, if it ever was, and make it wait again."""
        failed = sa.and_(items.c.id == item_id, items.c.status == Status.FAILED.value)
        with self._database.reading() as connection:
            query = sa.select(items.c.submission, items.c.finished_at).where(failed)
            row = connection.execute(query).first()
        if row is None or row.submission is None:
            return False
        # Sent first, so that it can never wait for a message that does not exist.
        send(Item.FromString(row.submission))
        with self._database.writing() as connection:
            connection.execute(
                items.update()
                .where(failed, items.c.finished_at == row.finished_at)
                .values(status=Status.WAITING.value, result=None, finished_at=None)
            )
        return True

    def find(self, collection: str, name: str) -> tuple[Status, Item] | None:
        """A waiting item has only its id and name."""
        query = sa.select(items.c.id, items.c.name, items.c.status, items.c.result).where(
            items.c.collection == collection, items.c.name_key == name_key(name)
        )
        with self._database.reading() as connection:
            row = connection.execute(query).first()
        if row is None or row.status == Status.ADMITTED:
            return None
        item = unpack_result(row.result) if row.result else Item(id=row.id, name=row.name)
        return Status(row.status), item

    def finished(self, collection: str, status: Status | None = None) -> Iterator[Item]:
        """In name order, a few at a time, with no transaction held open between them."""
        statuses = [status.value] if status else [Status.DONE.value, Status.FAILED.value]
        query = (
            sa.select(items.c.name_key, items.c.result)
            # As an expression, lest SQLite pick the status index and sort it for every page.
            .where(items.c.collection == collection, (items.c.status + "").in_(statuses))
            .order_by(items.c.name_key)
            .limit(_PAGE_OF_ROWS)
        )
        after = ""
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(items.c.name_key > after)).all()
            if not rows:
                return
            after = rows[-1].name_key
            yield from (unpack_result(row.result) for row in rows)

    def counts(self, collection: str | None = None) -> dict[str, Counts]:
        """By collection."""
        query = sa.select(items.c.collection, items.c.status, sa.func.count())
        query = query.where(items.c.status.in_(Counts._fields))
        if collection is not None:
            query = query.where(items.c.collection == collection)
        counts: dict[str, Counts] = {}
        with self._database.reading() as connection:
            for name, status, count in connection.execute(query.group_by("status", "collection")):
                counts[name] = counts.get(name, Counts())._replace(**{status: count})
        return dict(sorted(counts.items()))

    def waiting_by_engine(self) -> dict[str, int]:
        query = sa.select(items.c.engine, sa.func.count()).group_by(items.c.engine)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(items.c.status == Status.WAITING.value))
            return {engine: count for engine, count in rows}  # noqa: C416

    def _update(self, statement: sa.Update, rows: list[dict[str, Any]]) -> None:
        if rows:
            rows.sort(key=lambda row: row["item_id"])
            with self._database.writing() as connection:
                connection.execute(statement, rows)
