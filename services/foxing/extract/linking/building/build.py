"""Writes the knowledge base. SQLite does the sorting, on disk, so memory stays bounded."""

import contextlib
import hashlib
import itertools
import json
import logging
import math
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from foxing.document.formats.mentions import NIL
from foxing.errors import BadItem, WrongCall
from foxing.extract.linking import context, grams
from foxing.extract.linking.building.merging import merge
from foxing.extract.linking.building.sources import Selection, stage_source
from foxing.extract.linking.building.staging import Staging
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.knowledge import NOBODY, SCHEMA
from foxing.extract.linking.lookup import fame
from foxing.extract.linking.spelling import skeleton_of

#: Of the entries that share a name, only so many of the best known can be found by it.
MOST_SENSES = 40
_LETTERS_A_BATCH = 2_000_000

_write = msgspec.msgpack.Encoder().encode


def build(
    sources: Sequence[Path], out: Path, selection: Selection, confusions: bytes
) -> dict[str, Any]:
    """Returns the summary that the file keeps."""
    with _replacing(out) as database:
        database.executescript(SCHEMA)
        staging = Staging(database)
        for path in sources:
            stage_source(path, staging, selection)
        about, kinds = _write_entries(database, staging)
        if not kinds:
            raise BadItem(
                "The sources hold no entry. A Wikipedia dump only adds to the entries of a "
                "Wikidata dump or a list."
            )
        if staging.anchors and not staging.anchors_to_entries:
            logging.getLogger(__name__).warning(
                "No link in the Wikipedia dumps leads to an entry. Their languages must be among "
                "--languages, and a list must name its articles in a column `wikipedia`."
            )
        names = _write_names(database)
        _write_grams(database)
        summary = {
            "entries": kinds.total(),
            "kinds": {k.name: sum(n for bits, n in kinds.items() if bits & k) for k in Kind},
            "names": names,
            "wikipedia_links": staging.anchors_to_entries,
            "sources": [path.name for path in sources],
        }
        about |= {"summary": json.dumps(summary).encode(), "confusions": confusions}
        database.executemany("INSERT INTO about VALUES (?, ?)", about.items())
    return summary


def copy_with_ranker(base: Path, out: Path, ranker: bytes) -> None:
    with _replacing(out, start_from=base) as database:
        database.execute("INSERT OR REPLACE INTO about VALUES ('ranker', ?)", (ranker,))


@contextlib.contextmanager
def _replacing(out: Path, start_from: Path | None = None) -> Iterator[sqlite3.Connection]:
    """The file appears whole or not at all, and workers that have the old one open keep it."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as scratch:
            partial = Path(scratch, "partial")
            if start_from:
                shutil.copyfile(start_from, partial)
            with contextlib.closing(sqlite3.connect(partial)) as database:
                database.execute("ATTACH ? AS staged", (str(Path(scratch, "staged")),))
                for name in ("main", "staged"):
                    database.execute(f"PRAGMA {name}.journal_mode = OFF")
                    database.execute(f"PRAGMA {name}.cache_size = -65536")
                database.execute("PRAGMA staged.synchronous = OFF")
                yield database
                database.commit()
            partial.replace(out)
    except (OSError, sqlite3.OperationalError) as error:
        raise WrongCall(f"{out} cannot be written: {error}.") from error


def _write_entries(
    database: sqlite3.Connection, staging: Staging
) -> tuple[dict[str, bytes], Counter[int]]:
    """Returns what is known of them all, and how many there are of each set of kinds."""
    database.execute("CREATE TABLE staged.sense (key TEXT, weight REAL, data BLOB)")
    classes, digest = staging.kinds_of_classes(), hashlib.sha256()
    kinds: Counter[int] = Counter()
    with_stem = np.zeros(context.STEMS, np.uint32)
    written = described = 0
    for identifier, records in staging.grouped():
        number = NOBODY if identifier == NIL else written + 1
        if not (merged := merge(number, records, classes)):
            continue
        entry, senses = merged
        weight = fame(entry) if number else 0.0
        rows = [
            (key, weight + math.log1p(sense.uses) - 2 * sense.short, _write(sense))
            for key, sense in senses.items()
        ]
        database.executemany("INSERT INTO sense VALUES (?, ?, ?)", rows)
        data = _write(entry)
        digest.update(data + _write(rows))
        if number:
            database.execute("INSERT INTO entry VALUES (?, ?)", (number, data))
            written += 1
            kinds[entry.kinds] += 1
            described += bool(entry.stems)
            with_stem[list(entry.stems)] += 1
    return {"digest": digest.digest(), "rarity": context.rarities(with_stem, described)}, kinds


def _write_names(database: sqlite3.Connection) -> int:
    database.execute("CREATE TABLE staged.shape (key TEXT, skeleton TEXT, weight REAL)")
    rows = database.execute("SELECT key, weight, data FROM sense ORDER BY key, weight DESC, data")
    count = 0
    for key, group in itertools.groupby(rows, itemgetter(0)):
        best = list(itertools.islice(group, MOST_SENSES))
        senses = _write([msgspec.Raw(data) for *_, data in best])
        database.execute("INSERT INTO name VALUES (?, ?)", (key, senses))
        if len(skeleton := skeleton_of(key)) in grams.LENGTHS:
            database.execute("INSERT INTO shape VALUES (?, ?, ?)", (key, skeleton, best[0][1]))
        count += 1
    return count


def _write_grams(database: sqlite3.Connection) -> None:
    database.execute("CREATE TABLE staged.ranked (key TEXT, skeleton TEXT)")
    database.execute("INSERT INTO ranked SELECT key, skeleton FROM shape ORDER BY weight DESC, key")
    database.execute("INSERT INTO spelling SELECT rowid, key FROM ranked")
    database.execute("CREATE TABLE staged.posting (gram INTEGER, length INTEGER, spellings BLOB)")
    rows = database.execute("SELECT length(skeleton), rowid, skeleton FROM ranked ORDER BY 1, 2")
    for length, group in itertools.groupby(rows, itemgetter(0)):
        while batch := list(itertools.islice(group, _LETTERS_A_BATCH // (length + 20))):
            _, numbers, skeletons = zip(*batch, strict=True)
            database.executemany(
                "INSERT INTO posting VALUES (?, ?, ?)",
                ((gram, length, held) for gram, held in grams.postings(skeletons, numbers)),
            )
    # In this order, the lists that one look-up reads lie side by side.
    database.execute("INSERT INTO gram SELECT * FROM posting ORDER BY gram, length")
    database.execute("CREATE INDEX main.by_gram ON gram (gram, length)")
