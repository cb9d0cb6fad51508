"""Entities and their links as files mark them."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from foxing.document.places import Places
from foxing.document.reading import as_read
from foxing.v1.document_pb2 import Document, Entity, Link

NIL = "NIL"

_WIKIDATA = re.compile(r"https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/(Q\d+)")
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?://[\w.%-]*(?::\d{1,5})?(?=[/?#]|$)|(?!//))")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")


class Mention(NamedTuple):
    start: int
    end: int
    type: str
    link: Link | None = None


def add_entities(document: Document, mentions: Iterable[Mention | tuple[int, int, str]]) -> None:
    """Marks of one span and type are one entity, and the last one's link is its answer."""
    text = document.text
    links: dict[tuple[int, int, str], list[Link]] = {}
    for start, end, kind, link in (Mention(*mention) for mention in mentions):
        printed = text[start:end]
        start += len(printed) - len(printed.lstrip())
        found = links.setdefault((start, start + len(printed.strip()), kind), [])
        if link is not None:
            found.append(link)
    if not links:
        return
    places = Places(document)
    for (start, end, kind), found in sorted(links.items()):
        if reads := as_read(text[start:end]):
            entity = document.entities.add(start=start, end=end, type=kind, text=reads)
            entity.places.extend(places(start, end))
            entity.links.extend(reversed(found))


def answer(entity: Entity) -> Link | None:
    """The link that was chosen, which may be NIL. None if the mention was not linked."""
    return entity.links[0] if entity.links else None


def link_to(uri: str, identifier: str = "", label: str = "") -> Link | None:
    """A link as a file gives it. Where it has no id, its address stands for one."""
    uri, identifier = uri.strip(), identifier.strip()
    if not identifier and not uri:
        return None
    return Link(id=identifier or id_at(uri), label=label, uri=uri if _ABSOLUTE.match(uri) else "")


def id_at(uri: str) -> str:
    wikidata = _WIKIDATA.fullmatch(uri)
    return wikidata[1] if wikidata else uri


def uri_of(link: Link) -> str:
    """Escaped so that a schema accepts it. Empty unless it is an absolute address."""
    address, mark, fragment = _STRAY_PERCENT.sub("%25", link.uri.strip()).partition("#")
    uri = mark.join(quote(part, safe="/:?@!$&'()*+,;=%") for part in (address, fragment))
    return uri if _ABSOLUTE.match(uri) else ""
