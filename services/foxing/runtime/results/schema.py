"""The tables as they are today. Each change to them also needs a file in migrations/versions."""

from enum import StrEnum

from sqlalchemy import Boolean, Column, Double, Index, LargeBinary, MetaData, Table, Text

REVISION = "0001"


class Status(StrEnum):
    #: It has a name and an id, but the broker lacks it yet. It is counted nowhere.
    ADMITTED = "admitted"
    WAITING = "waiting"
    DONE = "done"
    FAILED = "failed"


metadata = MetaData()

items = Table(
    "items",
    metadata,
    Column("collection", Text, primary_key=True),
    # The name as a file system that ignores case and composition sees it. Sorted by its bytes.
    Column("name_key", Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True),
    Column("name", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("engine", Text, nullable=False),
    Column("source_digest", Text, nullable=False),
    # Digests, as paths and URLs can hold secrets: of the input that owns the name, of the folder or
    # feed that held it, of that input's version, and of the settings.
    Column("origin", Text, nullable=False),
    Column("feed", Text, nullable=False),
    Column("arrival", Text, nullable=False),
    Column("settings", Text, nullable=False),
    # The broker has the item or, in the embedded host, its files are written.
    Column("handed_over", Boolean, nullable=False),
    Column("admitted_at", Double, nullable=False),
    Column("finished_at", Double),
    # Item messages: as it was sent, for a retry, and as it ended, compressed with Zstandard.
    Column("submission", LargeBinary),
    Column("result", LargeBinary),
    Index("items_by_id", "id", unique=True),
    Index("items_by_status", "status", "collection", "engine"),
    Index("items_by_origin", "origin"),
    Index("items_by_arrival", "arrival"),
    Index("items_by_source", "source_digest"),
)

# Source files whose blobs may want pruning. Submitting and pruning both lock the file's row.
unpruned = Table("unpruned", metadata, Column("source_digest", Text, primary_key=True))
