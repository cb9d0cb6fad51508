"""Connects to the results database, and brings its tables up to date."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DatabaseError, InterfaceError, OperationalError

from foxing.errors import TryLater, WrongCall, needs_extra
from foxing.runtime.results.schema import REVISION, metadata

_MIGRATION_LOCK = 0xF0C5
_versions = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)
# Without these, a call to a server that vanished waits for hours.
_POSTGRESQL_OPTIONS = {"connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
_REFUSALS = ("authentication failed", "does not exist", "no password supplied", "pg_hba.conf")


class Database:
    """Raises `TryLater` while the server is away."""

    def __init__(self, url: str) -> None:
        self._engine = _engine_for(url)
        try:
            with self.writing() as connection:
                _bring_up_to_date(connection)
        except DatabaseError as error:
            raise WrongCall(f"The results database cannot be used: {error.orig}") from error

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with _outages(), self._engine.connect() as connection:
            yield connection

    @contextlib.contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self.reading() as connection, connection.begin():
            if connection.dialect.name == "sqlite":
                # Else two writers that both read first would lock each other out.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._engine.dispose()


def stored_revision(url: str) -> str | None:
    """None for a database without Foxing's tables. It changes none."""
    engine = _engine_for(url)
    try:
        with _outages(), engine.connect() as connection:
            if not sa.inspect(connection).has_table(_versions.name):
                return None
            return str(connection.scalar(_versions.select()))
    finally:
        engine.dispose()


def migrate(connection: sa.Connection) -> None:
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise WrongCall(
            f"These results were stored by a newer Foxing. Upgrade this one. ({error})"
        ) from error


def _bring_up_to_date(connection: sa.Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if not sa.inspect(connection).has_table(_versions.name):
        # A test holds this equal to the migrations, whose import would slow every new run.
        metadata.create_all(connection, checkfirst=False)
        _versions.create(connection)
        connection.execute(_versions.insert().values(version_num=REVISION))
    elif connection.scalar(_versions.select()) != REVISION:
        migrate(connection)


def _engine_for(location: str) -> sa.Engine:
    try:
        url = sa.make_url(location)
    except (ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        with needs_extra("cluster", "PostgreSQL"):
            return sa.create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args=_POSTGRESQL_OPTIONS,
                pool_pre_ping=True,
            )
    if url.get_backend_name() != "sqlite" or not url.database:
        raise WrongCall("--database takes postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE.")
    path = Path(url.database).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    url = url.set(database=str(path))
    engine = sa.create_engine(url, connect_args={"timeout": 60, "isolation_level": None})
    sa.event.listen(engine, "connect", _set_up_sqlite)
    return engine


def sqlite_url(path: Path) -> str:
    return sa.URL.create("sqlite", database=str(path)).render_as_string()


def _set_up_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")


@contextlib.contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        reason = " ".join(str(error.orig).split())
        if any(refusal in reason for refusal in _REFUSALS):
            raise WrongCall(f"The results database refused the connection: {reason}") from None
        raise TryLater(f"The results database does not answer: {reason}") from None
