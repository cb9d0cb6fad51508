"""ACE 2005: events in NAME.apf.xml, as offsets into the text of NAME.sgm beside it."""

import re
from bisect import bisect_left
from pathlib import Path
from xml.sax.saxutils import unescape

from foxing.document.events import TRIGGER, Arguments
from foxing.document.formats.markup import Element, parse
from foxing.document.formats.plain import blaming, read_file, read_text_file
from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document

_TAG = re.compile(r"<[^<>]*>")
_ESCAPE = re.compile(r"&(?:amp|lt|gt);")


def read(path: Path) -> Document:
    """Each mention of an event is one event here, of the type `TYPE.SUBTYPE`."""
    source_path = path.with_name(path.name.rpartition(".apf")[0] + ".sgm")
    if not source_path.is_file():
        raise BadItem(f"{path}: its text, {source_path.name}, must lie beside it")
    source, data = _Source(read_text_file(source_path)), read_file(path)
    document = Document(text=source.text)
    argument = Arguments(document)
    with blaming(path):
        for event in parse(data).iter("event"):
            kind = ".".join(filter(None, (event.get("TYPE"), event.get("SUBTYPE"))))
            for mention in event.iterfind("event_mention"):
                arguments = [argument(TRIGGER, *source.span(mention, "anchor"))] + [
                    argument(part.get("ROLE", "").lower(), *source.span(part, "extent"))
                    for part in mention.iterfind("event_mention_argument")
                ]
                document.events.add(type=kind, arguments=arguments)
    document.events.sort(key=lambda event: event.arguments[0].start)
    return document


class _Source:
    """ACE counts every character outside the tags, so `&amp;` is five."""

    def __init__(self, markup: str) -> None:
        counted = _TAG.sub("", markup)
        self.text = unescape(counted)
        self._dropped = [
            at
            for match in _ESCAPE.finditer(counted)
            for at in range(match.start() + 1, match.end())
        ]

    def span(self, parent: Element, name: str) -> tuple[int, int]:
        marked = parent.find(f"{name}/charseq")
        try:
            counted = int(marked.get("START")), int(marked.get("END")) + 1
        except (AttributeError, TypeError, ValueError):
            raise BadItem(f"line {parent.sourceline} has no {name} with START and END") from None
        start, end = (offset - bisect_left(self._dropped, offset) for offset in counted)
        if not start < end or self.text[start:end].split() != unescape(marked.text or "").split():
            raise BadItem(
                f"line {marked.sourceline} marks {marked.text!r}, but the text there is "
                f"{self.text[start:end]!r}; the .sgm file must be the one that was annotated"
            )
        return start, end
