"""Scores a system's events against a gold corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from foxing.document.events import trigger_of
from foxing.document.formats.corpus import read_events
from foxing.document.formats.plain import read_text_file
from foxing.errors import BadItem, WrongCall
from foxing.score.events import event_scores
from foxing.v1.document_pb2 import Argument, Document

Named = list[tuple[str, Document]]
Pairs = Iterator[tuple[Document, Document]]


class _Argument(msgspec.Struct):
    role: str
    text: str = ""
    value: str | None = None
    start: int | None = None
    end: int | None = None


class _Event(msgspec.Struct):
    type: str
    arguments: list[_Argument]


class _Item(msgspec.Struct):
    """What scoring needs of a line of items.jsonl."""

    name: str
    events: list[_Event]


def score_events(
    gold: str | Path,
    response: str | Path | None = None,
    *,
    detectors: Sequence[str] = (),
    column: int | None = None,
) -> dict[str, Any]:
    """Return what `foxing score --json` prints for a corpus of events."""
    if bool(response) == bool(detectors):
        raise WrongCall("Give either a RESPONSE or, for events, a --detector to run.")
    tag_column = column and column - 1
    truth = read_events(Path(gold), tag_column)
    if not response:
        pairs = _detected(truth, detectors)
    elif (items := _read_items(Path(response))) is not None:
        pairs = _paired_by_name(truth, items, Path(response))
    else:
        pairs = _paired_in_order(truth, read_events(Path(response), tag_column), Path(response))
    return {"events": event_scores(pairs)}


def _detected(truth: Named, detectors: Sequence[str]) -> Pairs:
    from foxing.extract.events.finder import EventFinder
    from foxing.extract.language import language_of

    find = EventFinder(detectors)
    for _, gold in truth:
        found = Document(text=gold.text, language=gold.language or language_of(gold.text))
        find(found)
        yield gold, found


def _read_items(path: Path) -> dict[str, _Item] | None:
    """By the last part of their names. None if the file is no run's items.jsonl."""
    if ".jsonl" not in path.suffixes:
        return None
    content = read_text_file(path)
    if '"annotations"' in content.lstrip().partition("\n")[0]:
        return None
    try:
        items = msgspec.json.Decoder(_Item).decode_lines(content)
    except msgspec.DecodeError as error:
        raise BadItem(f"{path}: it is no run's items.jsonl: {error}") from error
    by_name = {item.name.rpartition("/")[2]: item for item in items}
    if len(by_name) < len(items):
        raise BadItem(f"{path}: two of its items have the same file name, so neither can be paired")
    return by_name


def _paired_by_name(truth: Named, items: dict[str, _Item], path: Path) -> Pairs:
    for name, gold in truth:
        if name not in items:
            raise BadItem(f"{path}: it has no item named {name}, which the gold has")
        found = Document(text=gold.text)
        for event in items[name].events:
            arguments = [Argument(**msgspec.structs.asdict(each)) for each in event.arguments]
            trigger = trigger_of(found.events.add(type=event.type, arguments=arguments))
            if trigger and gold.text[trigger.start : trigger.start + 1] != trigger.text[:1]:
                raise BadItem(f"{path}: {name} has not the gold's text; score it with --detector")
        yield gold, found


def _paired_in_order(truth: Named, response: Named, path: Path) -> Pairs:
    if len(truth) != len(response):
        raise BadItem(f"{path}: it has {len(response)} documents, and the gold {len(truth)}")
    for (name, gold), (_, found) in zip(truth, response, strict=True):
        if gold.text != found.text and any(map(trigger_of, gold.events)):
            raise BadItem(f"{path}: the tokens of {name} are not those of the gold")
        yield gold, found
