"""Reads what a TEI edition says is on the page, without what its editors added."""

import re

from foxing.document.builder import DocumentBuilder
from foxing.document.dates import catalogue_date, iso_date
from foxing.document.formats import geometry
from foxing.document.formats.markup import Element, local_name, number
from foxing.document.formats.mentions import Mention, add_entities, id_at, link_to
from foxing.document.reading import HYPHENS, SOFT_HYPHEN
from foxing.v1.document_pb2 import Box, Document, Link

ENTITY_TAGS = {"persName": "PER", "placeName": "LOC", "orgName": "ORG", "date": "TIME"}
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_ALSO_PLACES = dict.fromkeys(("geogName", "settlement", "country"), "LOC")
_NAME_TYPES = {"person": "PER", "place": "LOC", "org": "ORG", "organisation": "ORG"}
_REGIONS = {"p", "ab", "head", "div", "lg", "list", "table", "opener", "closer", "fw", "sp", "note"}
_LINES = {"l", "item", "row", "addrLine", "dateline", "salute", "signed", "byline", "line"}
_ENTRIES = ("{*}person", "{*}place", "{*}org")
_EDITORIAL = {"teiHeader", "facsimile", "standOff", "figDesc", "desc", "rdg"}
# Inside <choice>, each of these stands beside what was written.
_EMENDATIONS = {"corr", "reg", "expan"}
# Where a header dates the source, best first. The date in its publicationStmt is the edition's.
_DATES = (
    "{*}sourceDesc//{*}imprint/{*}date",
    "{*}sourceDesc//{*}publicationStmt/{*}date",
    "{*}profileDesc//{*}correspAction[@type='sent']/{*}date",
    "{*}profileDesc/{*}creation//{*}origDate",
    "{*}profileDesc/{*}creation//{*}date",
    "{*}sourceDesc//{*}origDate",
    "{*}sourceDesc/{*}bibl/{*}date",
)
_PIECE = re.compile(r"[ \t\r\n]+|[^ \t\r\n]+")


def read(root: Element, dpi: float | None) -> Document:
    return _Reader(root).document


def _date(root: Element) -> str:
    found = [date for path in _DATES for date in root.iterfind(f"{{*}}teiHeader//{path}")]
    for date in [*found, *root.iterfind("{*}text/{*}front//{*}docDate")]:
        stated = iso_date(date.get("when") or date.get("when-iso") or "")
        if known := stated or catalogue_date("".join(date.itertext())):
            return known
    return ""


def _is_editorial(element: Element, name: str) -> bool:
    parent = element.getparent()
    if name == "note":
        on_page = element.get("place") and not element.get("resp")
        return not on_page and element.get("type") != "foliation"
    if name == "div" and element.get("type") == "translation":
        return any(other.get("type") == "original" for other in parent.iterchildren("{*}div"))
    if parent is not None and local_name(parent) == "choice":
        options = parent.findall("{*}*")
        return element is not min(options, key=lambda option: local_name(option) in _EMENDATIONS)
    return name in _EDITORIAL


def _entity_type(element: Element, name: str) -> str | None:
    if name in ("name", "rs") and (kind := element.get("type")):
        return _NAME_TYPES.get(kind, str(kind))
    return ENTITY_TAGS.get(name) or _ALSO_PLACES.get(name)


class _Reader:
    def __init__(self, root: Element) -> None:
        self._builder = DocumentBuilder()
        self._zones = {zone.get(XML_ID): zone for zone in root.iter("{*}zone", "{*}surface")}
        # The line so far, where it begins in the text, and its box.
        self._line: list[str] = []
        self._offset = 0
        self._box: Box | None = None
        self._mentions: list[Mention] = []
        self._entries = {f"#{entry.get(XML_ID)}": entry for entry in root.iter(*_ENTRIES)}
        self._visit(root)
        self._end_line()
        self.document = self._builder.build()
        self.document.date = _date(root)
        add_entities(self.document, self._mentions)

    def _visit(self, element: Element) -> None:
        name = local_name(element)
        if not name or _is_editorial(element, name):
            return
        self._open(element, name)
        start = self._offset
        inline = name not in ("choice", "subst", "app")
        self._add_text(element.text if inline else None)
        for child in element:
            self._visit(child)
            self._add_text(child.tail if inline else None)
        if kind := _entity_type(element, name):
            self._mentions.append(Mention(start, self._offset, kind, self._link(element)))
        if name in _REGIONS or name in _LINES:
            self._end_line()
        if name in _REGIONS:
            self._builder.add_region()

    def _link(self, name: Element) -> Link | None:
        """Of several addresses, Wikidata's. A pointer to the edition's own list is followed."""
        pointers = name.get("ref", "").split()
        entries = (self._entries[pointer] for pointer in pointers if pointer in self._entries)
        stated = [(idno.text or "").strip() for e in entries for idno in e.iterchildren("{*}idno")]
        addresses = [each for each in [*pointers, *stated] if "://" in each] or pointers
        best = min(addresses, key=lambda address: id_at(address) == address, default="")
        return link_to(best, name.get("key", ""))

    def _open(self, element: Element, name: str) -> None:
        if name in ("lb", "pb", "cb"):
            self._end_line(broken=element.get("break") == "no")
        elif name in _REGIONS or name in _LINES:
            self._end_line()
        elif name in ("cell", "space"):
            self._add_text(" ")
        box = self._zone(element)
        if name == "pb":
            self._builder.add_page(*((box.right, box.bottom) if box else ()))
        if name in _REGIONS or name == "pb":
            role = element.get("type", "") if name == "ab" else "heading" if name == "head" else ""
            self._builder.add_region(None if name == "pb" else box, role)
        elif name == "lb" or name in _LINES:
            self._box = box

    def _zone(self, element: Element) -> Box | None:
        zone = self._zones.get(element.get("facs", "").removeprefix("#"))
        if zone is None:
            return None
        sides = (number(zone, side) or 0 for side in ("ulx", "uly", "lrx", "lry"))
        outline = geometry.points_of(zone.get("points", ""))
        return geometry.box_of(*sides) or geometry.box_around(outline)

    def _add_text(self, text: str | None) -> None:
        for piece in _PIECE.findall(text or ""):
            if piece.isspace():
                if not self._line or self._line[-1] == " ":
                    continue
                piece = " "
            self._line.append(piece)
            self._offset += len(piece)

    def _end_line(self, broken: bool = False) -> None:
        """`broken` says that a word goes on. It gets a hyphen if it has none, so that it joins."""
        written = "".join(self._line)
        if text := written.rstrip(" "):
            text += "-" if broken and text[-1] not in HYPHENS + SOFT_HYPHEN else ""
            self._builder.add_line(text, self._box)
            self._offset += len(text) + 1 - len(written)
        self._line, self._box = [], None
