"""DAnIEL at document level: news articles, each with the epidemics that it reports, if any.

It comes as JSON Lines with the texts in it, or as its authors' JSON index beside the pages.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from foxing.document.events import occurrences
from foxing.document.formats.plain import read_text_file
from foxing.document.reading import as_read
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Argument, Document

TYPE, ROLES = "epidemic", ("disease", "location", "cases")

_NOT_GIVEN = frozenset({"", "n", "unknown"})
_ISO_CODES = {"cn": "zh"}


class _Labels(msgspec.Struct, kw_only=True):
    annotations: list[list[str | int]]


class _Line(_Labels, kw_only=True):
    id: str | int
    paragraphs: list[str]
    lang: str | None = None


class _Entry(_Labels, kw_only=True):
    path: str
    langue: str = ""


def read_lines(path: Path) -> Iterator[tuple[str, Document]]:
    """Each document with its id."""
    for number, line in enumerate(read_text_file(path).split("\n"), 1):
        if line.strip():
            try:
                record = msgspec.json.decode(line, type=_Line)
            except msgspec.DecodeError as error:
                raise BadItem(f"{path}: line {number} is no DAnIEL record: {error}") from error
            yield str(record.id), _document(record.paragraphs, record.lang or "", record)


def read_index(path: Path) -> Iterator[tuple[str, Document]]:
    """Each entry's `path` names a file in the index's folder, or below it."""
    try:
        entries = msgspec.json.decode(read_text_file(path), type=dict[str, _Entry])
    except msgspec.DecodeError as error:
        raise BadItem(f"{path}: it is no DAnIEL index: {error}") from error
    files = {file.name: file for file in path.parent.rglob("*") if file.is_file()}
    for name, entry in entries.items():
        if not (file := files.get(Path(entry.path).name)):
            raise BadItem(f"{path}: the page {entry.path} is not in its folder or below it")
        yield name, _document(_paragraphs(file), entry.langue, entry)


def write(documents: Iterable[Document]) -> str:
    """As JSON Lines, numbered from 1."""
    records = []
    for number, document in enumerate(documents, 1):
        labelled = ({a.role: a.value or a.text for a in e.arguments} for e in document.events)
        annotations: list[list[str | int]] = [
            [values.get(role, "N") for role in ROLES] for values in labelled
        ]
        record = _Line(
            id=str(number),
            lang=document.language,
            annotations=annotations or [["N"] * len(ROLES)],
            paragraphs=list(map(as_read, document.text.split("\n\n"))),
        )
        records.append(msgspec.json.encode(record).decode() + "\n")
    return "".join(records)


def _paragraphs(file: Path) -> list[str]:
    from lxml import etree

    page = read_text_file(file)
    root = etree.fromstring(page.encode(), etree.HTMLParser(encoding="utf-8"))
    if root is None or not re.search(r"<(p|h\d)[ >]", page):
        return page.split("\n")
    return ["".join(part.itertext()) for part in root.iter("h1", "h2", "h3", "p")]


def _document(paragraphs: list[str], language: str, labels: _Labels) -> Document:
    text = "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))
    language = language.strip().lower()
    document = Document(text=text, language=_ISO_CODES.get(language, language))
    for annotation in labels.annotations:
        arguments = [
            _argument(role, value, text)
            for role, value in zip(ROLES, (str(each).strip() for each in annotation), strict=False)
            if value.lower() not in _NOT_GIVEN
        ]
        if arguments and arguments[0].role == ROLES[0]:
            document.events.add(type=TYPE, arguments=arguments)
    return document


def _argument(role: str, value: str, text: str) -> Argument:
    """The corpus has no spans. An argument gets that of its first occurrence, if it has one."""
    argument = Argument(role=role, value=value)
    if match := next(occurrences(value, text), None):
        argument.start, argument.end, argument.text = *match.span(), match[0]
    return argument
