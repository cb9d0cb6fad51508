"""Corpora that are annotated with entities: CoNLL, HIPE and TEI, plain or gzipped."""

import gzip
import io
import zlib
from pathlib import Path

from foxing.document.formats import is_markup, read_document, read_limited
from foxing.document.formats.corpus import conll, hipe
from foxing.document.formats.corpus.table import Table
from foxing.document.formats.plain import read_plain
from foxing.errors import BadItem, WrongCall
from foxing.v1.document_pb2 import Document


def is_edition(path: Path) -> bool:
    return is_markup(path.name.removesuffix(".gz"))


def read_table(path: Path, tag_column: int | None = None) -> Table:
    """A CoNLL or HIPE file. `tag_column` counts from 0."""
    data = read_bytes(path)
    try:
        read_plain(data)  # Refuses other encodings, with advice.
        lines = io.StringIO(data.decode("utf-8-sig"), newline="").readlines()
        table = hipe.read(lines) if hipe.is_hipe(lines) else conll.read(lines, tag_column)
    except BadItem as error:
        raise BadItem(f"{path}: {error}") from error
    if not table.articles:
        raise BadItem(f"{path}: it has no tokens")
    return table


def read_annotated(path: Path, tag_column: int | None = None) -> list[Document]:
    """The documents of a corpus in any of the formats, with their entities."""
    if is_edition(path):
        return [read_document(io.BytesIO(read_bytes(path)), path.name.removesuffix(".gz"))]
    return [article.document() for article in read_table(path, tag_column).articles]


def read_bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return read_limited(file)  # type: ignore[arg-type]
    except (BadItem, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BadItem(f"{path}: {error}") from error
    except OSError as error:
        raise WrongCall(f"{path} cannot be read: {error.strerror}.") from error
