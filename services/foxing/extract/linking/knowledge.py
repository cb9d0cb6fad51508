"""The knowledge base: one SQLite file, read page by page as it is needed."""

import functools
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec

from foxing.errors import WrongCall, refuse_newer

#: The entry number under which a name's uses for things outside the knowledge base are counted.
NOBODY = 0

APPLICATION_ID = int.from_bytes(b"FxKB")
FORMAT = 1
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE entry (number INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE name (key TEXT PRIMARY KEY, senses BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE spelling (number INTEGER PRIMARY KEY, key TEXT NOT NULL);
CREATE TABLE gram (gram INTEGER, length INTEGER, spellings BLOB NOT NULL);
"""


class Entry(msgspec.Struct, array_like=True, gc=False):
    id: str
    label: str
    uri: str
    kinds: int
    #: How many different names its sources list for it.
    names: int
    sitelinks: int
    population: int
    #: Latitude and longitude.
    position: tuple[float, float] | None
    #: The years of its birth or founding, and of its end.
    start: int | None
    end: int | None
    forenames: list[str]
    #: How often texts were seen to mention it, by their language and by their era.
    uses: dict[str, int]
    eras: dict[int, int]
    #: The stems that stand around it, and how often.
    stems: dict[int, int]
    #: "f" or "m", where a source says.
    sex: str = ""


class Sense(msgspec.Struct, array_like=True, gc=False):
    """One entry that a key may stand for."""

    entry: int
    #: The key is only a part of its names, such as the surname.
    short: bool
    #: The languages in which a source lists the name; "" where it does not say.
    listed: list[str]
    #: How often texts were seen to mean this entry by it.
    uses: int


class Knowledge(Protocol):
    def senses(self, key: str) -> Sequence[Sense]:
        """The likeliest first."""

    def entry(self, number: int) -> Entry: ...


def era_of(year: int) -> int:
    return year // 20


def year_of(date: str) -> int | None:
    return int(date[:4]) if date[:4].isdecimal() else None


_read_entry = msgspec.msgpack.Decoder(Entry).decode
_read_senses = msgspec.msgpack.Decoder(list[Sense]).decode


class KnowledgeBase:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file():
            raise WrongCall(f"There is no knowledge base at {path}. `foxing kb build` makes one.")
        # Foxing replaces the file and never changes it, so readers need no locks.
        address = f"{path.resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise WrongCall(f"{path} cannot be read: {error}.") from error
        if self._rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._unusable("it is another kind of file")
        refuse_newer(path, self._rows("PRAGMA user_version")[0][0], FORMAT, "build it again")
        self._rows("PRAGMA cache_size = -65536")
        self.about: dict[str, bytes] = dict(self._rows("SELECT name, value FROM about"))
        self.summary: dict[str, Any] = json.loads(self.about["summary"])
        self.senses = functools.lru_cache(maxsize=2**15)(self._senses)
        self.entry = functools.lru_cache(maxsize=2**14)(self._entry)

    @staticmethod
    def is_one(path: Path) -> bool:
        """By the application id in SQLite's header, so that a damaged one still is."""
        with path.open("rb") as file:
            return int.from_bytes(file.read(72)[68:]) == APPLICATION_ID

    @property
    def fingerprint(self) -> str:
        """Changes whenever the entries, the confusion model or the ranker do."""
        parts = (self.about.get(name, b"") for name in ("digest", "confusions", "ranker"))
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def _senses(self, key: str) -> list[Sense]:
        rows = self._rows("SELECT senses FROM name WHERE key = ?", (key,))
        return _read_senses(rows[0][0]) if rows else []

    def _entry(self, number: int) -> Entry:
        return _read_entry(self._rows("SELECT data FROM entry WHERE number = ?", (number,))[0][0])

    def postings(self, grams: Iterable[int], shortest: int, longest: int) -> list[bytes]:
        """For each trigram, the numbers of the spellings of such a length that have it."""
        found: dict[int, list[bytes]] = {}
        for gram, numbers in self._rows(
            "SELECT gram, spellings FROM gram WHERE gram IN (SELECT value FROM json_each(?)) "
            "AND length BETWEEN ? AND ?",
            (json.dumps(list(grams)), shortest, longest),
        ):
            found.setdefault(gram, []).append(numbers)
        return [b"".join(parts) for parts in found.values()]

    def spellings(self, numbers: list[int]) -> list[str]:
        query = "SELECT spelling.key FROM json_each(?) JOIN spelling ON number = value"
        return [key for (key,) in self._rows(query, (json.dumps(numbers),))]

    def _rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._unusable(str(error)) from error

    def _unusable(self, cause: str) -> WrongCall:
        return WrongCall(
            f"{self._path} is not a whole Foxing knowledge base ({cause}). "
            "`foxing kb build` makes one from lists, dumps and corpora."
        )
