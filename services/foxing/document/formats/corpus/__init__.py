"""Annotated corpora, plain or gzipped: CoNLL, HIPE and TEI; ACE, Histo, LitBank and DAnIEL."""

import io
from collections.abc import Iterator
from pathlib import Path

from foxing.document.formats import is_markup, read_document
from foxing.document.formats.corpus import conll, daniel, hipe, triggers
from foxing.document.formats.corpus.table import Table
from foxing.document.formats.plain import blaming, decode, read_file
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document

_APF = ".apf.xml"
_IN_FOLDERS = (_APF, ".jsonl", ".tsv", ".conll", ".xml", ".txt")


def is_edition(path: Path) -> bool:
    return is_markup(_plain_name(path))


def is_table(path: Path) -> bool:
    return not (is_edition(path) or _plain_name(path).endswith((".json", ".jsonl")))


def read_table(path: Path, tag_column: int | None = None) -> Table:
    """A CoNLL or HIPE file. `tag_column` counts from 0."""
    data = read_file(path)
    with blaming(path):
        lines = io.StringIO(decode(data), newline="").readlines()
        table = hipe.read(lines) if hipe.is_hipe(lines) else conll.read(lines, tag_column)
        if not table.articles:
            raise BadItem("it has no tokens")
    return table


def read_annotated(path: Path, tag_column: int | None = None) -> list[Document]:
    """The documents of a file or folder in any of the formats, with their entities or events."""
    return [document for _, document in _named(path, tag_column, as_events=False)]


def read_events(path: Path, tag_column: int | None = None) -> list[tuple[str, Document]]:
    """The documents with their names. A table's tags mark triggers, whatever their types."""
    if not (documents := list(_named(path, tag_column, as_events=True))):
        raise BadItem(f"{path}: it has no documents")
    return documents


def is_event_corpus(path: Path, tag_column: int | None = None) -> bool:
    if path.is_dir():
        return is_event_corpus(files_in(path)[0], tag_column)
    if _plain_name(path).endswith((_APF, ".json", ".jsonl")):
        return True
    return not is_edition(path) and triggers.marks_triggers(read_table(path, tag_column))


def _named(path: Path, tag_column: int | None, as_events: bool) -> Iterator[tuple[str, Document]]:
    name = _plain_name(path)
    if path.is_dir():
        for file in files_in(path):
            yield from _named(file, tag_column, as_events)
    elif name.endswith(_APF):
        from foxing.document.formats.corpus import apf

        yield name.removesuffix(_APF), apf.read(path)
    elif name.endswith(".jsonl"):
        yield from daniel.read_lines(path)
    elif name.endswith(".json"):
        yield from daniel.read_index(path)
    elif is_edition(path):
        yield Path(name).stem, read_document(io.BytesIO(read_file(path)), name)
    else:
        table = read_table(path, tag_column)
        if as_events or triggers.marks_triggers(table):
            documents = triggers.read(table)
        else:
            documents = [article.document() for article in table.articles]
        for article, document in zip(table.articles, documents, strict=True):
            yield article.name or Path(name).stem, document


def files_in(folder: Path) -> list[Path]:
    """Those of one kind, so that a corpus's notes are not taken for a part of it."""
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
    for suffix in _IN_FOLDERS:
        if found := [file for file in files if _plain_name(file).endswith(suffix)]:
            return found
    raise BadItem(f"{folder}: it holds no corpus files ({', '.join(_IN_FOLDERS)})")


def _plain_name(path: Path) -> str:
    return path.name.removesuffix(".gz")
