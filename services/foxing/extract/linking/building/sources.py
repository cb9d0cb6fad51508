"""Tells what kind of source a file is, and streams it into the staging area."""

import bz2
import contextlib
import gzip
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec
import webencodings
from tqdm import tqdm

from foxing.document.formats.plain import blaming, decode, read_limited
from foxing.document.formats.rows import NoHeader, read_rows
from foxing.errors import BadItem, WrongCall
from foxing.extract.linking.building import lists, wikidata
from foxing.extract.linking.building.corpora import read_corpus
from foxing.extract.linking.building.staging import Staging
from foxing.extract.linking.building.wikipedia import read_articles

# Wikidata's largest items have about 5 MB.
MAX_LINE_BYTES = 64 * 2**20
_HEAD_BYTES = 2**16


class Selection(NamedTuple):
    """What is taken from Wikidata."""

    languages: Sequence[str]
    min_sitelinks: int


def stage_source(path: Path, staging: Staging, selection: Selection) -> None:
    with blaming(path), _opened(path) as file:
        head = webencodings.decode(file.read(_HEAD_BYTES), "utf-8")[0].lstrip()
    if "<mediawiki" in head[:1000]:
        with blaming(path), _opened(path, progress=True) as file:
            staging.add_articles(read_articles(file))
    elif re.match(r'\[\s*[{\]]|\{\s*"', head) or _has_suffix(path, ".json", ".jsonl", ".ndjson"):
        with blaming(path), _opened(path, progress=True) as file:
            _stage_json(_objects(file, head), staging, selection)
    elif head.startswith("<") or re.search(r"^TOKEN\tNE-", head, re.MULTILINE):
        staging.add(read_corpus(path))
    else:
        _stage_table(path, staging)


def _has_suffix(path: Path, *suffixes: str) -> bool:
    return any(suffix.lower() in suffixes for suffix in path.suffixes)


@contextlib.contextmanager
def _opened(path: Path, progress: bool = False) -> Iterator[IO[bytes]]:
    unpack: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower())
    try:
        raw = path.open("rb")
    except OSError as error:
        raise WrongCall(f"{path} cannot be read: {error.strerror}.") from error
    hidden = None if progress and unpack else True
    size = path.stat().st_size
    try:
        with raw, tqdm.wrapattr(raw, "read", size, desc=path.name, delay=3, disable=hidden) as file:
            yield unpack(file) if unpack else raw
    except (EOFError, OSError, zlib.error) as error:
        raise BadItem(f"it is damaged or cut short ({error})") from error


def _objects(file: IO[bytes], head: str) -> Iterator[tuple[str, bytes]]:
    """Each with where it stands. A dump has one a line; a small file may be laid out freely."""
    first = next((line for line in head.splitlines() if line.strip("[ \t")), "").strip()
    # The head may end inside a long first line.
    is_whole_line = first.endswith(("}", "},")) or len(first) > _HEAD_BYTES // 8
    by_lines = first.startswith("{") and is_whole_line
    wide = b"\0" in file.read(4)
    file.seek(0)
    lines: Iterable[bytes] = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    if wide or not by_lines:
        text = decode(read_limited(file)).encode()  # type: ignore[arg-type]
        if not by_lines:
            with _at("its JSON"):
                whole = msgspec.json.decode(text, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
            parts = map(bytes, whole) if isinstance(whole, list) else [text]
            yield from ((f"entry {number}", part) for number, part in enumerate(parts, 1))
            return
        lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if len(line) >= MAX_LINE_BYTES:
            raise BadItem(f"line {number} is over {MAX_LINE_BYTES >> 20} MiB; put an entry a line")
        if entry := line.removeprefix(b"\xef\xbb\xbf").strip(b"[], \t\r\n"):
            yield f"line {number}", entry


def _stage_json(
    objects: Iterable[tuple[str, bytes]], staging: Staging, selection: Selection
) -> None:
    objects = iter(objects)
    if not (first := next(objects, None)):
        return None
    with _at(first[0]):
        fields = msgspec.json.decode(first[1], type=dict[str, msgspec.Raw])
        # As Special:EntityData and wbgetentities answer.
        if "entities" in fields:
            items = msgspec.json.decode(fields["entities"], type=dict[str, msgspec.Raw])
            return _stage_json(((k, bytes(v)) for k, v in items.items()), staging, selection)
    is_wikidata = bool({"claims", "labels"} & fields.keys())
    for place, data in itertools.chain([first], objects):
        with _at(place):
            if is_wikidata:
                _stage_item(wikidata.read_item(data), staging, selection)
            else:
                staging.add([lists.record_of(msgspec.json.decode(data, type=dict[str, Any]))])
    return None


def _stage_item(item: wikidata.Item, staging: Staging, selection: Selection) -> None:
    try:
        staging.add_superclasses(item.id, item.superclasses())
        wanted = len(item.sitelinks) >= selection.min_sitelinks
        record = wikidata.record_of(item, selection.languages) if wanted else None
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadItem(f"{item.id} is not as Wikidata writes items ({error!r})") from error
    staging.add([record] if record else [])


def _stage_table(path: Path, staging: Staging) -> None:
    try:
        for row in read_rows(path, required=[lists.ID, lists.LABEL]):
            with blaming(path), _at(f"line {row.line}"):
                staging.add([lists.record_of(row)])
    except NoHeader as no_list:
        try:
            staging.add(read_corpus(path))
        except BadItem as no_corpus:
            if _has_suffix(path, ".csv", ".tsv"):
                raise no_list from None
            raise BadItem(f"{no_corpus}, and it has no header with an id and a label") from None


@contextlib.contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except (BadItem, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadItem(f"{place}: {error}") from error
