"""Search in the folder of a run or an export."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from foxing.api.plan import DEFAULT_COLLECTION
from foxing.api.state import records_of_run
from foxing.errors import FoxingError, WrongCall, writing_to
from foxing.runtime.files import write_whole
from foxing.search.following import catch_up, state_of
from foxing.search.index import Index
from foxing.search.matching import LEAST_PROBABILITY, phrases_of
from foxing.search.searcher import Results, Searcher
from foxing.search.synonyms import sound_words, synonym_rules

#: Without terms or a log, synonyms are written for this many of the commonest words.
SYNONYM_WORDS = 50_000


class SearchIndex:
    """A folder's index, held open for many queries by one thread. Each sees the latest items."""

    def __init__(self, folder: str | Path) -> None:
        self._results = records_of_run(folder)
        self._path = self._results.with_name("search.sqlite")
        self._confusions = Path(folder, "confusions.json").absolute()
        with self._explaining():
            self._index = Index(self._path)
        self._searcher: Searcher | None = None
        self._learnt: object = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._index.close()

    def search(self, query: str = "", **options: Any) -> Results:
        """Takes the options of `foxing search`, with `entities` for a list of `--entity`."""
        with self.searcher() as searcher:
            return searcher.search(query, **options)

    @contextlib.contextmanager
    def searcher(self) -> Iterator[Searcher]:
        """Brings the index up to date, and holds that state of it."""
        with self._explaining():
            state = state_of(self._results, self._confusions)
            if not state or state != self._index.fact("source"):
                self._catch_up()
            with self._index.snapshot():
                learnt = self._index.fact("learnt"), self._index.totals()
                if self._searcher is None or learnt != self._learnt:
                    self._searcher, self._learnt = Searcher(self._index), learnt
                yield self._searcher

    def _catch_up(self) -> None:
        from filelock import FileLock

        with FileLock(self._path.with_suffix(".lock")):
            catch_up(self._index, self._results, DEFAULT_COLLECTION, self._confusions)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, PermissionError) as error:
            raise FoxingError(
                f"The index {self._path} cannot be used: {error}. Its folder must be writable. "
                "If the file is damaged, delete it, and it is built again."
            ) from error


def search_run(folder: str | Path, query: str = "", **options: Any) -> Results:
    """The items that hold every word of the query, however misread. See `SearchIndex.search`."""
    with SearchIndex(folder) as index:
        return index.search(query, **options)


def write_synonyms(
    folder: str | Path,
    out: str | Path,
    terms: str | Iterable[str] = (),
    *,
    log: str | Path | None = None,
    min_probability: float = LEAST_PROBABILITY,
) -> int:
    """For the words of these terms and this log, or else the collection's. Returns the rules."""
    from tqdm import tqdm

    from foxing.search.query_log import read_log

    _check_replaceable(Path(out))
    texts = [terms] if isinstance(terms, str) else list(terms)
    if log:
        texts += [query.text for query in read_log(Path(log))[0]]
    asked = {word for text in texts for phrase in phrases_of(text) for word in phrase}
    with SearchIndex(folder) as index, index.searcher() as searcher:
        words = sorted(asked if any(texts) else sound_words(searcher, SYNONYM_WORDS))
        shown = tqdm(words, unit="word", disable=None, delay=2, leave=False)
        rules = list(synonym_rules(searcher, shown, min_probability))
    with writing_to(out):
        write_whole(Path(out), "".join(f"{rule}\n" for rule in rules).encode())
    return len(rules)


def _check_replaceable(out: Path) -> None:
    """A slip of the hand must not put the rules in the place of a query log."""
    with writing_to(out):
        if out.is_file() and out.stat().st_size and b" => " not in out.read_bytes():
            raise WrongCall(f"{out} exists and holds no synonyms. Give --synonyms another name.")
