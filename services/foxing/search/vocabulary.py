"""The collection's words with their counts, and a quick way to those that are spelt alike."""

import json
import sqlite3
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.document.accents import unaccented
from foxing.search.words import HYPHEN, MARK

#: Longer strings are found only as they are typed.
LONGEST_WORD = 40
#: Words with this count are few, and are indexed apart.
COMMON = 8

SCHEMA = (
    """CREATE TABLE words (word TEXT PRIMARY KEY, count INTEGER, common INTEGER, head TEXT,
    tail TEXT) WITHOUT ROWID""",
    "CREATE INDEX words_by_head ON words (common, head)",
    "CREATE INDEX words_by_tail ON words (common, tail)",
    "CREATE TABLE spellings (word TEXT, printed TEXT, PRIMARY KEY (word, printed)) WITHOUT ROWID",
    f"""CREATE TRIGGER common AFTER UPDATE OF count ON words
    WHEN (new.count >= {COMMON}) != new.common
    BEGIN UPDATE words SET common = NOT common WHERE word = new.word; END""",
)

# Letters that are often taken for each other have one shape.
_SHAPES = str.maketrans("co0l1tjubfy", "eeeiiiinhsv", HYPHEN + MARK)
_SHAPE_LENGTH = 8
_LONGEST_NEIGHBOUR = 12


def _shape(word: str) -> str:
    return unaccented(word).replace("rn", "m").translate(_SHAPES)


def _key(length: int, shape: str) -> str:
    return chr(ord("0") + length) + shape[:_SHAPE_LENGTH]


class Vocabulary:
    """Its entries are words and joined pairs.

    Each is indexed by its length and the shape of either end. A misread word nearly always keeps
    one of the two, so a look-up reads a sliver of the vocabulary.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def change(self, counts: Mapping[str, int]) -> None:
        """Add these counts, which may be negative."""
        rows = (
            (word, count, count >= COMMON, _key(len(word), shape), _key(len(word), shape[::-1]))
            for word, count in sorted(counts.items())
            if count and len(word) <= LONGEST_WORD
            for shape in [_shape(word)]
        )
        self._database.executemany(
            "INSERT INTO words VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET count = count + excluded.count",
            rows,
        )
        self._database.executemany(
            "DELETE FROM words WHERE word = ? AND count <= 0",
            ((word,) for word, count in counts.items() if count < 0),
        )

    def note_spellings(self, spellings: Iterable[tuple[str, str]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?)", spellings)

    def spellings(self, word: str) -> list[str]:
        """The word, and how else it was printed: `strasse` and `straße`."""
        rows = self._database.execute("SELECT printed FROM spellings WHERE word = ?", [word])
        return [word, *(printed for (printed,) in rows)]

    def counts(self, words: Iterable[str]) -> dict[str, int]:
        """Of those that the collection holds."""
        query = "SELECT word, count FROM json_each(?) CROSS JOIN words ON word = value"
        return dict(self._database.execute(query, [json.dumps(list(words))]))

    def commonest(self, limit: int) -> dict[str, int]:
        query = "SELECT word, count FROM words ORDER BY count DESC, word LIMIT ?"
        return dict(self._database.execute(query, [limit]))

    def sample(self, about: int) -> tuple[dict[str, int], float]:
        """The common entries and an even sample of the others, and the share that it is of them."""
        (rare,) = self._database.execute("SELECT count(*) FROM words WHERE common = 0").fetchone()
        step = rare // about + 1
        rows = self._database.execute("SELECT word, count FROM words ORDER BY word")
        kept = {w: n for at, (w, n) in enumerate(rows) if n >= COMMON or at % step == 0}
        return kept, 1 / step

    def near(self, word: str, edits: int, *, only_common: bool = False) -> dict[str, int]:
        """Other entries within so many edits, each with its distance."""
        shape, slack = _shape(word), min(edits, 2)
        keep = max(2, min(len(shape) // 2, 4))
        lengths = range(max(1, len(word) - slack), len(word) + slack + 1)
        alike = self._with_an_end(shape[:keep], shape[::-1][:keep], lengths, only_common)
        found = process.extract(
            word, alike, scorer=Levenshtein.distance, score_cutoff=edits, limit=None
        )
        return {entry: int(distance) for entry, distance, _ in found if distance}

    def extending(self, word: str) -> set[str]:
        """Longer entries that begin or end with the word."""
        shape = _shape(word)
        lengths = range(len(word) + 1, len(word) + _LONGEST_NEIGHBOUR + 1)
        alike = self._with_an_end(shape, shape[::-1], lengths, False)
        return {entry for entry in alike if entry.startswith(word) or entry.endswith(word)}

    def _with_an_end(self, head: str, tail: str, lengths: range, only_common: bool) -> list[str]:
        entries: list[str] = []
        for column, shape in (("head", head), ("tail", tail)):
            (found,) = self._database.execute(
                f"SELECT group_concat(word, ' ') FROM json_each(?) CROSS JOIN words "
                f"WHERE common IN ({'1' if only_common else '0, 1'}) "
                f"AND {column} >= value AND {column} < value || char(1114111)",
                [json.dumps([_key(length, shape) for length in lengths])],
            ).fetchone()
            entries += (found or "").split()
        return entries
