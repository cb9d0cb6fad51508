"""Admitting an item: it gets a name that no other input has, an id, and a row."""

import hashlib
import itertools
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from foxing.runtime.blob_store import blobs_in, source_digest
from foxing.runtime.results.database import Database
from foxing.runtime.results.schema import Status, items, unpruned
from foxing.v1.item_pb2 import Item

_CLASH_RETRIES = 5
# Of up to four bytes each. PostgreSQL refuses an index entry of over 2,704 bytes.
_LONGEST_KEY = 500
_KNOWN = sa.select(
    items.c.name, items.c.id, items.c.status, items.c.source_digest, items.c.admitted_at
)
_BY_ORIGIN = _KNOWN.where(items.c.origin == sa.bindparam("origin"))
_AT_NAME = sa.and_(
    items.c.collection == sa.bindparam("in_collection"), items.c.name_key == sa.bindparam("at_key")
)
_BY_NAME = _KNOWN.where(_AT_NAME)
_MARK_UNPRUNED = sa.text(
    f"INSERT INTO {unpruned.name} VALUES (:digest) "
    # The idle update takes the row's lock.
    "ON CONFLICT (source_digest) DO UPDATE SET source_digest = excluded.source_digest"
)


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def name_key(name: str) -> str:
    key = unicodedata.normalize("NFC", name).casefold()
    return key if len(key) <= _LONGEST_KEY else key[:_LONGEST_KEY] + digest_of(key)


@dataclass
class Applicant:
    """An item that has only the name it would like. Admission settles its name and id."""

    item: Item
    origin: str
    arrival: str
    already_done: bool = False
    wanted_name: str = field(init=False)

    def __post_init__(self) -> None:
        self.wanted_name = self.item.name


@dataclass(frozen=True)
class Admission:
    """One run's, or one submitter's, way into the database."""

    database: Database
    #: Sums up the version and settings, for the items' ids.
    fingerprint: str
    #: Sums up the request too, by which a feed knows what it need not fetch again.
    settings: str = ""
    #: Do finished items again.
    again: bool = False
    began_at: float = field(default_factory=time.time)

    def admit(self, applicants: Sequence[Applicant], feed: str) -> None:
        """All or none, so that a file is never taken as seen with only some of its pages."""
        for retries_left in reversed(range(_CLASH_RETRIES)):
            try:
                with self.database.writing() as connection:
                    # In order, so that two submitters cannot deadlock.
                    sources = sorted({source_digest(each.item) for each in applicants})
                    connection.execute(_MARK_UNPRUNED, [{"digest": each} for each in sources])
                    for applicant in applicants:
                        self._admit(connection, applicant, feed)
                return
            except IntegrityError:  # Another submitter has just taken one of the names.
                if not retries_left:
                    raise

    def was_handed_over(self, arrival: str, *, with_these_settings: bool) -> bool:
        """With these settings, it also must not have failed."""
        query = sa.select(items.c.handed_over, items.c.status, items.c.settings).distinct()
        with self.database.reading() as connection:
            rows = connection.execute(query.where(items.c.arrival == arrival)).all()
        if with_these_settings and any(
            row.status == Status.FAILED or row.settings != self.settings for row in rows
        ):
            return False
        return bool(rows) and all(row.handed_over for row in rows)

    def forget_absent_failures(self, feed: str) -> None:
        """After a whole pass over a folder: bad files that the user has taken out count no more."""
        with self.database.writing() as connection:
            connection.execute(
                items.delete().where(
                    items.c.status == Status.FAILED,
                    items.c.feed == feed,
                    items.c.admitted_at < self.began_at,
                )
            )

    def _admit(self, connection: sa.Connection, applicant: Applicant, feed: str) -> None:
        item = applicant.item
        item.name, earlier = self._find_name(connection, applicant)
        item.id = self._identify(item)
        applicant.already_done = bool(
            earlier and earlier.id == item.id and earlier.status == Status.DONE and not self.again
        )
        row: dict[str, Any] = {
            "origin": applicant.origin,
            "feed": feed,
            "arrival": applicant.arrival,
            "settings": self.settings,
            "admitted_at": time.time(),
        }
        if not applicant.already_done:
            row |= {
                "name": item.name,
                "id": item.id,
                "status": Status.ADMITTED.value,
                "engine": item.request.engine,
                "source_digest": source_digest(item),
                "handed_over": False,
                **dict.fromkeys(("finished_at", "submission", "result")),
            }
        key = name_key(item.name)
        if earlier is None:
            connection.execute(
                items.insert(), row | {"collection": item.collection, "name_key": key}
            )
            return
        place = {"in_collection": item.collection, "at_key": key}
        connection.execute(items.update().where(_AT_NAME), row | place)
        if earlier.source_digest != source_digest(item):
            connection.execute(_MARK_UNPRUNED, {"digest": earlier.source_digest})

    def _find_name(self, connection: sa.Connection, applicant: Applicant) -> tuple[str, Any]:
        """The name, and the row that has it so far, if any."""
        if own := connection.execute(_BY_ORIGIN, {"origin": applicant.origin}).first():
            return own.name, own
        item, wanted = applicant.item, applicant.wanted_name
        for name in itertools.chain([wanted], (f"{wanted}~{n}" for n in itertools.count(2))):
            place = {"in_collection": item.collection, "at_key": name_key(name)}
            owner = connection.execute(_BY_NAME, place).first()
            if owner is None:
                return name, None
            # The same bytes under the same name in an earlier run: the folder was moved.
            if owner.source_digest == source_digest(item) and owner.admitted_at < self.began_at:
                return owner.name, owner
        raise AssertionError("unreachable")

    def _identify(self, item: Item) -> str:
        return digest_of(
            item.collection,
            item.name,
            [blob.digest for blob in blobs_in(item)],
            item.source.part,
            item.source.date,
            [(step.stage, step.variant) for step in item.route],
            item.request.SerializeToString(deterministic=True),
            self.fingerprint,
        )
