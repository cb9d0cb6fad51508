"""The first tables."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "items",
        Column("collection", Text, primary_key=True),
        Column(
            "name_key", Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True
        ),
        Column("name", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("engine", Text, nullable=False),
        Column("source_digest", Text, nullable=False),
        Column("origin", Text, nullable=False),
        Column("feed", Text, nullable=False),
        Column("arrival", Text, nullable=False),
        Column("settings", Text, nullable=False),
        Column("handed_over", Boolean, nullable=False),
        Column("admitted_at", Double, nullable=False),
        Column("finished_at", Double),
        Column("submission", LargeBinary),
        Column("result", LargeBinary),
    )
    op.create_index("items_by_id", "items", ["id"], unique=True)
    op.create_index("items_by_status", "items", ["status", "collection", "engine"])
    op.create_index("items_by_origin", "items", ["origin"])
    op.create_index("items_by_arrival", "items", ["arrival"])
    op.create_index("items_by_source", "items", ["source_digest"])
    op.create_table("unpruned", Column("source_digest", Text, primary_key=True))
