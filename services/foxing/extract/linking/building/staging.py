"""Holds the sources on disk while they are read, so that they may come in any size and order."""

import itertools
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter

import msgspec

from foxing.document.formats.mentions import NIL
from foxing.extract.linking.building.records import Origin, Record, Use
from foxing.extract.linking.building.wikidata import ROOT_CLASSES
from foxing.extract.linking.building.wikipedia import Article, name_in

_SCHEMA = """
CREATE TABLE staged.record (id TEXT, data BLOB);
CREATE TABLE staged.subclass (class TEXT, superclass TEXT);
CREATE TABLE staged.article (language TEXT, title TEXT, id TEXT);
CREATE TABLE staged.redirect (language TEXT, title TEXT, target TEXT);
CREATE TABLE staged.anchor (language TEXT, title TEXT, text TEXT, count INTEGER);
CREATE TABLE staged.sentence (
    language TEXT, title TEXT, slot INTEGER, text TEXT, PRIMARY KEY (language, title, slot)
) WITHOUT ROWID;
"""
# A sentence's hash picks its slot, which keeps a bounded sample for each article.
_SENTENCES = 12
_ARTICLES_A_BATCH = 500

_write = msgspec.msgpack.Encoder().encode
_read = msgspec.msgpack.Decoder(Record).decode


class Staging:
    def __init__(self, database: sqlite3.Connection) -> None:
        """The database has a scratch one attached as `staged`."""
        self._database = database
        database.executescript(_SCHEMA)
        #: How many links Wikipedia had, and how many of them lead to an entry.
        self.anchors = self.anchors_to_entries = 0

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self._database.execute("INSERT INTO record VALUES (?, ?)", (record.id, _write(record)))
            for article in record.articles:
                self._database.execute(
                    "INSERT INTO article VALUES (?, ?, ?)", (*article, record.id)
                )

    def add_superclasses(self, identifier: str, superclasses: list[str]) -> None:
        for superclass in superclasses:
            self._database.execute("INSERT INTO subclass VALUES (?, ?)", (identifier, superclass))

    def add_articles(self, articles: Iterator[Article]) -> None:
        insert = self._database.executemany
        while batch := list(itertools.islice(articles, _ARTICLES_A_BATCH)):
            redirects = [article[:3] for article in batch if article.redirect]
            insert("INSERT INTO redirect VALUES (?, ?, ?)", redirects)
            anchors = [(each.language, *anchor) for each in batch for anchor in each.anchors]
            self.anchors += len(anchors)
            counts = Counter(anchor[:3] for anchor in anchors)
            insert("INSERT INTO anchor VALUES (?, ?, ?, ?)", ((*k, n) for k, n in counts.items()))
            sentences = [
                (language, target, zlib.crc32(sentence.encode()) % _SENTENCES, sentence)
                for language, target, _, sentence in anchors
            ]
            sentences += [(a.language, a.title, _SENTENCES, a.opening) for a in batch if a.opening]
            insert("INSERT OR IGNORE INTO sentence VALUES (?, ?, ?, ?)", sorted(sentences))

    def kinds_of_classes(self) -> dict[str, int]:
        self._database.execute("CREATE INDEX staged.below ON subclass (superclass)")
        kinds: dict[str, int] = {}
        for kind, roots in ROOT_CLASSES.items():
            for (name,) in self._database.execute(
                """WITH RECURSIVE found (class) AS (
                    SELECT value FROM json_each(?)
                    UNION SELECT subclass.class FROM subclass JOIN found ON superclass = found.class
                ) SELECT class FROM found""",
                (msgspec.json.encode(roots.split()).decode(),),
            ):
                kinds[name] = kinds.get(name, 0) | int(kind)
        return kinds

    def grouped(self) -> Iterator[tuple[str, Iterator[Record]]]:
        """Each id with its records, in the order of their sources, and Wikipedia's last."""
        self.add(self._from_wikipedia())
        rows = self._database.execute("SELECT id, data FROM record ORDER BY id, rowid")
        for identifier, group in itertools.groupby(rows, itemgetter(0)):
            yield identifier, (_read(data) for _, data in group)

    def _from_wikipedia(self) -> Iterator[Record]:
        query = self._database.execute
        query("CREATE INDEX staged.titles ON article (language, title)")
        query(
            """CREATE TABLE staged.known AS
            SELECT language, title, id, 0 AS redirected FROM article
            UNION SELECT r.language, r.title, id, 1 FROM redirect r
            JOIN article a ON a.language = r.language AND a.title = r.target"""
        )
        query("CREATE INDEX staged.known_titles ON known (language, title)")
        for language, title, identifier in query(
            "SELECT language, title, id FROM known WHERE redirected"
        ):
            yield Record(identifier, names=[(name_in(title), language)], classes=[])
        for identifier, language, text, count in query(
            """SELECT id, language, text, sum(count) FROM anchor
            JOIN known USING (language, title) GROUP BY id, language, text"""
        ):
            self.anchors_to_entries += count
            # "the city" and "here" are no names.
            if not text.islower() and identifier != NIL:
                uses = [Use(text, Origin.WIKIPEDIA, language, count)]
                yield Record(identifier, uses=uses, classes=[])
        for identifier, text in query(
            "SELECT id, text FROM known JOIN sentence USING (language, title)"
        ):
            yield Record(identifier, texts=[text], classes=[])
