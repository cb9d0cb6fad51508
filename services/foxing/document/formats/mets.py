"""METS 1 and 2: a package's files, the order of its pages, and the parts of its articles."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from foxing.document.dates import catalogue_date, shared_date
from foxing.document.formats.markup import Element, local_name, number, parse
from foxing.errors import BadItem

_ARTICLE_TYPES = re.compile(r"article|advert|obituary|death", re.IGNORECASE)
_REMOTE = re.compile(r"\s*(?!file:)[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_DUBLIN_CORE_DATES = ("{http://purl.org/dc/elements/1.1/}date", "{http://purl.org/dc/terms/}issued")


class File(NamedTuple):
    #: As the package gives it. Nothing has checked where it leads.
    href: str
    #: The USE of each file group around it.
    groups: tuple[str, ...]


class Area(NamedTuple):
    """The part of a file from one element to another. With no `begin`, the whole file."""

    file: File
    begin: str = ""
    end: str = ""


class Mets:
    def __init__(self, data: bytes) -> None:
        self._root = root = parse(data)
        if local_name(root) != "mets":
            raise BadItem("it is not METS")
        self.files = {
            file.get("ID"): File(
                _location(file),
                tuple(group.get("USE", "") for group in file.iterancestors("{*}fileGrp")),
            )
            for file in root.iterfind("{*}fileSec//{*}file")
        }

    def date(self) -> str:
        """Of publication, by MODS or else Dublin Core. An issue's day beats its title's year."""
        records = list(self._root.iter("{*}dmdSec", "{*}md"))
        origins = [o for r in records for o in r.iterfind(".//{*}mods/{*}originInfo")]
        origins = [origin for origin in origins if not _is_of_the_copy(origin)]
        candidates = (
            [date for origin in origins for date in origin.iterchildren("{*}dateIssued")],
            [date for origin in origins for date in origin.iterchildren("{*}dateCreated")],
            [date for r in records if _is_descriptive(r) for date in r.iter(*_DUBLIN_CORE_DATES)],
        )
        for dates in candidates:
            if found := shared_date(catalogue_date(date.text or "") for date in dates):
                return found
        return ""

    def pages(self) -> list[list[File]]:
        """Each page's files. Pages go by their ORDER; any without one follow, as they stand."""
        maps = list(self._root.iter("{*}structMap"))
        physical = next((m for m in maps if "physical" in m.get("TYPE", "").lower()), None)
        if physical is None and not maps:
            return []
        return list(self._pages_in(maps[0] if physical is None else physical))

    def _pages_in(self, parent: Element) -> Iterator[list[File]]:
        for division in _in_order(parent):
            # A volume's own division may point to files too, such as one PDF of it all.
            holds_pages = any(map(_is_page, division.iterdescendants("{*}div")))
            has_files = division.find("{*}fptr") is not None
            if not holds_pages and (has_files or _is_page(division)):
                files = list(dict.fromkeys(area.file for area in self._areas(division)))
                # A page that points to files which are not listed must fail, and not vanish.
                if files or has_files:
                    yield files
            else:
                yield from self._pages_in(division)

    def articles(self) -> Iterator[tuple[str, list[Area]]]:
        """Each article's id and its areas, which it names itself or through the links."""
        divisions = {name: d for d in self._root.iter("{*}div") for name in _names(d)}
        links = self._links()
        found = [d for d in self._root.iter("{*}div") if _is_article(d)]
        for position, article in enumerate(found, 1):
            if any(map(_is_article, article.iterancestors("{*}div"))):
                continue
            areas = list(self._areas(article))
            for part in article.iter("{*}div"):
                for target in (each for name in _names(part) for each in links.get(name, ())):
                    if target in divisions:
                        areas += self._areas(divisions[target])
            # A page is often linked as well as the areas on it.
            areas = [area for area in areas if area.begin] or areas
            yield article.get("ID") or f"article{position}", list(dict.fromkeys(areas))

    def _areas(self, division: Element) -> Iterator[Area]:
        for pointer in division.iterchildren("{*}fptr"):
            for element in pointer.iter("{*}fptr", "{*}area"):
                if file := self.files.get(element.get("FILEID")):
                    yield Area(file, element.get("BEGIN", ""), element.get("END", ""))
        for part in _in_order(division):
            yield from self._areas(part)

    def _links(self) -> dict[str, list[str]]:
        links: defaultdict[str, list[str]] = defaultdict(list)
        for link in self._root.iterfind("{*}structLink/{*}smLink"):
            links[_link(link, "from")].append(_link(link, "to"))
        for group in self._root.iterfind("{*}structLink/{*}smLinkGrp"):
            by_label: defaultdict[str, list[str]] = defaultdict(list)
            for locator in group.iterchildren("{*}smLocatorLink"):
                by_label[_link(locator, "label")].append(_link(locator, "href").lstrip("#"))
            for arc in group.iterchildren("{*}smArcLink"):
                for source in by_label[_link(arc, "from")]:
                    links[source] += by_label[_link(arc, "to")]
        return links


def _location(file: Element) -> str:
    """Of a file's several copies, one inside the package."""
    places = [
        _link(place, "href") or _link(place, "LOCREF") for place in file.iterfind("{*}FLocat")
    ]
    return min(places, key=lambda place: bool(_REMOTE.match(place)), default="")


def _names(division: Element) -> list[str]:
    """The schema has links go by a division's label. Most packages use its ID."""
    return list(filter(None, dict.fromkeys((division.get("ID"), _link(division, "label")))))


def _is_of_the_copy(origin: Element) -> bool:
    """German libraries describe the digitization as a second edition."""
    kind = f"{origin.get('eventType')} {origin.findtext('{*}edition')}".lower()
    return "digiti" in kind or "electronic" in kind


def _is_descriptive(record: Element) -> bool:
    return local_name(record) == "dmdSec" or record.get("USE", "").upper() == "DESCRIPTIVE"


def _link(element: Element, name: str) -> str:
    """An XLink attribute. Old packages have it under other namespaces."""
    return str(next((v for k, v in element.items() if k.rpartition("}")[2] == name), ""))


def _is_page(division: Element) -> bool:
    return bool(division.get("TYPE", "").lower().endswith("page"))


def _is_article(division: Element) -> bool:
    return bool(_ARTICLE_TYPES.match(division.get("TYPE", "")))


def _in_order(parent: Element) -> list[Element]:
    def order(division: Element) -> float:
        stated = number(division, "ORDER")
        return math.inf if stated is None else stated

    return sorted(parent.iterchildren("{*}div"), key=order)
