"""Collections of real OCR beside their transcriptions, cut into items of a page or less."""

import csv
import gzip
import json
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.measure import corpora
from benchmarks.pages import benchmark_pages
from foxing.api.plan import DEFAULT_COLLECTION
from foxing.ingest.folders import STATE_FOLDER
from foxing.runtime.results.database import Database, sqlite_url
from foxing.runtime.results.mirror import mirrored
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item

#: A transcription, and what was read.
Pair = tuple[str, str]

_PAGE = 2000


def _lines(path: str) -> list[dict]:
    (file,) = (corpora() / "ocr-pairs").glob(path)
    data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def _hipe(name: str, language: str) -> list[Pair]:
    return [
        (row["ground_truth"]["transcription_unit"], row["ocr_hypothesis"]["transcription_unit"])
        for row in _lines(f"hipe-ocrepair/test/*_{name}_*_{language}.jsonl")
    ]


def _snippets() -> list[Pair]:
    rows = _lines("hipe-ocrepair/train-chunks/impresso-snippets_train.jsonl")
    return [(row["ground_truth"], row["ocr_text"]) for row in rows]


def _bln600() -> list[Pair]:
    articles = defaultdict(list)
    with (corpora() / "ocr-pairs/bln600/train.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            articles[row["Sample ID"]].append((row["Ground Truth"], row["OCR Text"]))
    return [
        (" ".join(a for a, _ in rows), " ".join(b for _, b in rows)) for rows in articles.values()
    ]


def _icdar(file: str, column: str) -> list[Pair]:
    pairs = [(row["gs_aligned"], row[column]) for row in _lines(f"icdar2017/{file}.jsonl.gz")]
    short = [pair for pair in pairs if len(pair[0]) < 3 * _PAGE]
    return [(truth.replace("@", ""), read.replace("@", "")) for truth, read in short[::2]]


def _book(title: str, engine: str) -> list[Pair]:
    (folder,) = (corpora() / "ocr-pairs/cis-books").glob(f"*{title}*")
    pages = ((folder / f"{name}.txt").read_text("utf-8").split("\f") for name in ("gt", engine))
    return list(zip(*pages, strict=True))


def _letters() -> list[Pair]:
    folder = corpora() / "ocr-pairs/pec-pairs"
    return [
        (file.read_text("utf-8"), (folder / "pred" / file.name).read_text("utf-8"))
        for file in sorted((folder / "gt").iterdir())
    ]


def scans(run: Path) -> list[Pair]:
    """The benchmark's scans, as a run has read them."""
    return [
        (page.reference, (run / "text" / f"{page.name}.txt").read_text("utf-8"))
        for page in benchmark_pages()
    ]


#: On which the settings were chosen.
DEVELOPMENT: dict[str, Callable[[], list[Pair]]] = {
    "BLN600 train, en": _bln600,
    "ICDAR 2017 train, en": partial(_icdar, "en_monograph", "ocr_aligned"),
    "ICDAR 2017 train, fr": partial(_icdar, "fr", "ocr"),
    "impresso snippets train, mixed": _snippets,
    "Goethe by Tesseract, de": partial(_book, "Goethe", "tess"),
}
HELD_OUT: dict[str, Callable[[], list[Pair]]] = {
    "Overproof, en": partial(_hipe, "overproof-combined", "en"),
    "ICDAR 2017 test, en": partial(_hipe, "icdar2017", "en"),
    "ICDAR 2017 test, fr": partial(_hipe, "icdar2017", "fr"),
    "Typed letters by kraken, fr": _letters,
    "NZZ, de": partial(_hipe, "impresso-nzz", "de"),
    "DTA level 1, de": partial(_hipe, "dta19-l1", "de"),
    "DTA level 2, de": partial(_hipe, "dta19-l2", "de"),
    "Grenzboten by ABBYY, de": partial(_book, "Grenzboten", "abbyy"),
    "Grenzboten by Tesseract, de": partial(_book, "Grenzboten", "tess"),
}


def store(documents: Iterable[Document], folder: Path) -> None:
    """Makes a folder that can be searched, as `foxing export` does. Items are named 0, 1, ..."""
    items = (Item(id=str(at), name=str(at), document=each) for at, each in enumerate(documents))
    with closing(Database(sqlite_url(folder / STATE_FOLDER / "results.sqlite"))) as database:
        deque(mirrored(items, database, DEFAULT_COLLECTION), maxlen=0)
