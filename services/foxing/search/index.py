"""The index: one SQLite file, whose FTS5 tables say which items hold which words."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyzstd

from foxing.document.formats.mentions import NIL
from foxing.errors import refuse_newer
from foxing.search import vocabulary
from foxing.search.dates import days_of
from foxing.search.keys import Keys, key_after
from foxing.search.words import Phrase, Words, phrase_of
from foxing.v1.document_pb2 import Entity
from foxing.v1.item_pb2 import Item

#: Raise it with any change to the tables, or to how words are cut and folded.
FORMAT = 1
#: An item that repeats a word is listed under each of these counts that it reaches.
REPEATS = (2, 4, 8, 24)
#: A word among `names` that keeps a phrase from running from one name into the next.
NAME_END = "#"

_TOKENS = "content='', columnsize=0, tokenize=\"ascii tokenchars '#'\""
_SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB)",
    """CREATE TABLE items (key INTEGER PRIMARY KEY, name TEXT UNIQUE, version TEXT,
    first_day TEXT, last_day TEXT, item BLOB)""",
    "CREATE INDEX items_by_date ON items (first_day, last_day)",
    "CREATE INDEX versions ON items (name, version)",
    f"CREATE VIRTUAL TABLE body USING fts5(words, {_TOKENS})",
    f"CREATE VIRTUAL TABLE repeats USING fts5(words, detail=none, {_TOKENS})",
    f"CREATE VIRTUAL TABLE names USING fts5(words, {_TOKENS})",
    *vocabulary.SCHEMA,
    f"PRAGMA user_version = {FORMAT}",
)


class Totals(msgspec.Struct):
    items: int = 0
    words: int = 0
    #: Words added or removed, ever.
    turnover: int = 0


def link_word(identifier: str) -> str:
    """Stands for a knowledge base's entry among the words of names."""
    return f"#{identifier.casefold().encode(errors='replace').hex()}"


def names_of(entity: Entity) -> list[Phrase]:
    """The mention, and the label and the id of what it is linked to."""
    names = [phrase_of(entity.text)]
    if entity.links and (link := entity.links[0]).id != NIL:
        names += [phrase_of(link.label), (link_word(link.id),)]
    return names


class Index:
    def __init__(self, path: Path | str) -> None:
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
        self.vocabulary = vocabulary.Vocabulary(self._database)
        self._database.execute("PRAGMA synchronous = NORMAL")
        self._database.execute("PRAGMA cache_size = -65536")
        self._database.execute(f"PRAGMA mmap_size = {1 << 30}")
        if not self._format():
            self._database.execute("PRAGMA journal_mode = WAL")
            with self._transaction("IMMEDIATE"):
                for statement in () if self._format() else _SCHEMA:
                    self._database.execute(statement)
        if (version := self._format()) > FORMAT:
            self.close()
        refuse_newer(path, version, FORMAT, "delete it")

    def close(self) -> None:
        self._database.close()

    def snapshot(self) -> contextlib.AbstractContextManager[None]:
        """Within it, no other process's update shows."""
        return self._transaction("DEFERRED")

    def fact(self, name: str) -> bytes | None:
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    def set_fact(self, name: str, value: bytes) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])

    def totals(self) -> Totals:
        return msgspec.json.decode(self.fact("totals") or b"{}", type=Totals)

    def versions(self) -> dict[str, str]:
        """By the items' names."""
        return dict(self._database.execute("SELECT name, version FROM items"))

    def update(self, added: Iterable[tuple[Item, str]], removed: Iterable[str] = ()) -> None:
        """All or nothing. Items come with their versions; `removed` must name any they replace."""
        with self._transaction("IMMEDIATE"):
            totals, counts = self.totals(), Counter[str]()
            gone = Counter[str]()
            for name in removed:
                self._remove(name, totals, gone)
            for item, version in added:
                self._add(item, version, totals, counts)
            counts.subtract(gone)
            self.vocabulary.change(counts)
            self.set_fact("totals", msgspec.json.encode(totals))

    def compact(self) -> None:
        """Merge what many updates have written, so that a word is looked up in one place."""
        for table in ("body", "repeats", "names"):
            self._database.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def item(self, key: int) -> Item:
        """Only its name, document and estimated CER."""
        return Item.FromString(
            pyzstd.decompress(self._one("SELECT item FROM items WHERE key = ?", key))
        )

    def holding(self, phrase: Phrase, table: str = "body") -> Keys:
        """The items with these words in a row: in their `body`, or within one of their `names`."""
        # Words hold no quotation mark, so within a pair of them nothing is syntax.
        query = f"SELECT group_concat(rowid) FROM {table} WHERE {table} MATCH ?"
        return _keys(self._one(query, f'"{" ".join(phrase)}"'))

    def repeating(self, phrase: Phrase, times: int) -> Keys:
        """The items that hold a word at least so often. Repeats of longer phrases are not kept."""
        return self.holding((f"{'#'.join(phrase)}#{times}",), "repeats")

    def dated(self, first_day: str, last_day: str) -> Keys:
        """The items whose date may lie between these days."""
        query = "SELECT group_concat(key) FROM items WHERE first_day <= ? AND last_day >= ?"
        return np.sort(_keys(self._one(query, last_day, first_day)))

    def undated(self) -> int:
        return int(self._one("SELECT count(*) FROM items WHERE first_day IS NULL"))

    def has_names(self) -> bool:
        return bool(self._one("SELECT EXISTS (SELECT 1 FROM names(?))", f'"{NAME_END}"'))

    def _add(self, item: Item, version: str, totals: Totals, counts: Counter[str]) -> None:
        kept = Item(name=item.name, document=item.document)
        if item.HasField("estimated_cer"):
            kept.estimated_cer = item.estimated_cer
        words = Words(item.document.text)
        key = key_after(self._one("SELECT max(key) FROM items") or 0, len(words.folded))
        days = days_of(item.document.date) or (None, None)
        self._database.execute(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)",
            [key, item.name, version, *days, pyzstd.compress(kept.SerializeToString(), 1)],
        )
        for table, text in _entries(kept, words, counts):
            self._database.execute(f"INSERT INTO {table} (rowid, words) VALUES (?, ?)", [key, text])
        self.vocabulary.note_spellings(words.odd_spellings())
        _count(words, totals, 1)

    def _remove(self, name: str, totals: Totals, counts: Counter[str]) -> None:
        key = self._one("SELECT key FROM items WHERE name = ?", name)
        item = self.item(key)
        words = Words(item.document.text)
        for table, text in _entries(item, words, counts):
            self._database.execute(
                f"INSERT INTO {table} ({table}, rowid, words) VALUES ('delete', ?, ?)", [key, text]
            )
        self._database.execute("DELETE FROM items WHERE key = ?", [key])
        _count(words, totals, -1)

    def _format(self) -> int:
        return int(self._one("PRAGMA user_version"))

    def _one(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()[0]

    @contextlib.contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        self._database.execute(f"BEGIN {kind}")
        with self._database:
            yield


def _keys(listed: str | None) -> Keys:
    return np.fromstring(listed or "", dtype=np.int64, sep=",")


def _entries(item: Item, words: Words, counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each table's text for the item. Its words and joined pairs are added to `counts`."""
    counts.update(words.folded)
    counts.update(words.joined_pairs())
    yield "body", " ".join(words.folded)
    repeated = [each for each in Counter(words.folded).items() if each[1] > 1]
    yield "repeats", " ".join([f"{w}#{at}" for at in REPEATS for w, n in repeated if n >= at])
    names = [" ".join(name) for entity in item.document.entities for name in names_of(entity)]
    yield "names", f" {NAME_END} ".join(["", *names, ""]) if names else ""


def _count(words: Words, totals: Totals, sign: int) -> None:
    totals.items += sign
    totals.words += sign * len(words.folded)
    totals.turnover += len(words.folded)
