"""Authority lists and tables of aliases: a row of a table, or a JSON object, for each entry."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from foxing.document.formats.rows import whole_number
from foxing.errors import BadItem
from foxing.extract.linking.building.records import Origin, Record, Use
from foxing.extract.linking.kinds import Kind, kind_of
from foxing.extract.linking.names import parse_name

ID = ("id", "qid", "identifier", "wikidata", "uri")
LABEL = ("label", "name", "names", "surface", "heading", "alias")
_ALIASES = ("aliases", "variants")

_WIKIDATA_ADDRESS = re.compile(r"^https?://www\.wikidata\.org/(?:entity|wiki)/(?=Q\d+$)")
_ARTICLE = re.compile(r"https?://([\w-]+)\.wikipedia\.org/wiki/(.+)|([a-z-]{2,12}):(.+)")
_YEAR = re.compile(r"(?<!\d)(?:^-\d{1,4}|\d{3,4})(?!\d)|^\d{1,2}$")
_GROUPED_YEAR = re.compile(r"^([12])\D(\d{3})$")
_LIFE = re.compile(r"[(,] ?(?:c\. ?)?(\d{3,4}) ?[-–] ?(\d{3,4})?\)?\.?$")
_BEGINNING = re.compile(r"\bborn (?:in )?(\d{4})\b|^(\d{4}) ")
_HEADING = re.compile(r"([^,(]+), ([^,(\d]+)")
_SEXES = {"f": "f", "female": "f", "w": "f", "m": "m", "male": "m"}
_PLAIN_NUMBER = str.maketrans(",−", ".-")

Fields = Mapping[str, Any]


def record_of(fields: Fields) -> Record:
    """Raises `BadItem`, to which the caller adds the line."""
    identifier = _WIKIDATA_ADDRESS.sub("", "".join(_texts(_first(fields, *ID), split=False)))
    if not identifier or "|" in identifier:
        raise BadItem("an entry needs an id, with no | in it")
    language = "".join(_texts(_first(fields, "language", "lang"))[:1])
    names = [*_names(_first(fields, *LABEL), language, split=False)]
    names += _names(_first(fields, *_ALIASES), language, split=True)
    if not names:
        raise BadItem(f"{identifier} has no name; give it a label")
    types = _texts(_first(fields, "type", "types"))
    descriptions = _texts(fields.get("description"), split=False)
    position = _position(fields)
    kinds = _kinds(types, descriptions, position is not None)
    record = Record(
        identifier,
        uri="".join(_texts(fields.get("uri"), split=False)[:1]),
        kinds=int(kinds),
        texts=[*descriptions, *_texts(_first(fields, "context", "contexts"), split=False)],
        sitelinks=_count(fields, "sitelinks"),
        population=_count(fields, "population"),
        position=position,
        sex=_SEXES.get(str(_first(fields, "sex", "gender")).casefold(), ""),
        articles=[_article(each) for each in _texts(fields.get("wikipedia"))],
    )
    if not record.uri.startswith(("http://", "https://", "urn:")):
        record.uri = ""
    record.start, record.end = _years(fields, [names[0][0], *descriptions])
    # A table of aliases says how texts spelt a name, errors and all, and not what it is.
    if count := _count(fields, "count"):
        record.uses = [Use(names[0][0], Origin.TABLE, names[0][1], count, int(kinds))]
        record.names = names[1:]
    else:
        record.names = names + (_in_reading_order(names) if kinds == Kind.PER else [])
        record.texts += [each for each in types if not each.isupper()]
    return record


def _first(fields: Fields, *names: str) -> Any:
    for name in names:
        if (value := fields.get(name)) not in (None, ""):
            return value
    return None


def _texts(value: Any, split: bool = True) -> list[str]:
    """A JSON list, or a cell with | or ; between its values."""
    if value is None:
        return []
    if isinstance(value, list):
        return [text for each in value for text in _texts(each, split=False)]
    if isinstance(value, dict):
        return _texts(list(value.values()))
    parts = re.split(r"[|;\n]", str(value)) if split else [str(value)]
    return [text for part in parts if (text := " ".join(normalize("NFC", part).split()))]


def _names(value: Any, language: str, split: bool) -> Iterator[tuple[str, str]]:
    for code, names in value.items() if isinstance(value, dict) else [(language, value)]:
        yield from ((name, "" if code == "und" else code) for name in _texts(names, split))


def _in_reading_order(names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Catalogues write "Reid, Thomas, 1850-1920". "Leopold II, King of Belgium" is no such name."""
    turned = []
    for name, language in names:
        if (heading := _HEADING.match(name)) and parse_name(heading[1], Kind.PER).surname:
            after = parse_name(heading[2], Kind.PER)
            if after.core and " of " not in heading[2]:
                turned.append((f"{heading[2].strip()} {heading[1]}", language))
    return turned


def _kinds(types: list[str], descriptions: list[str], has_position: bool) -> Kind:
    kinds = 0
    for phrase in types or descriptions[:1]:
        kinds |= kind_of(phrase)
    if kinds or has_position:
        return Kind(kinds or Kind.LOC)
    return Kind.OTHER if types else Kind.UNKNOWN


def _years(fields: Fields, texts: list[str]) -> tuple[int | None, int | None]:
    start = _year(_first(fields, "start", "born", "birth", "founded"))
    end = _year(_first(fields, "end", "died", "death", "dissolved"))
    for text in texts if start is None and end is None else []:
        if life := _LIFE.search(text):
            first, last = int(life[1]), int(life[2]) if life[2] else None
            # Years that fall are before the common era.
            return (-first, -last) if last and last < first else (first, last)
        if beginning := _BEGINNING.search(text):
            return int(beginning[1] or beginning[2]), None
    return start, end


def _year(value: Any) -> int | None:
    if value is None or not any(map(str.isdigit, str(value))):
        return None
    if not (year := _YEAR.search(_GROUPED_YEAR.sub(r"\1\2", str(value)))):
        raise BadItem(f"{value!r} has no year; write it in full, as 1848 or 1848-03-15")
    return int(year[0])


def _count(fields: Fields, name: str) -> int:
    if (value := _first(fields, name)) is None:
        return 0
    if (count := whole_number(str(value))) is None:
        raise BadItem(f"its {name} is {value!r}, which is not a count")
    return count


def _position(fields: Fields) -> tuple[float, float] | None:
    pair = fields.get("latlon") or [
        _first(fields, "latitude", "lat"),
        _first(fields, "longitude", "lon"),
    ]
    if pair == [None, None]:
        return None
    try:
        latitude, longitude = (float(str(each).translate(_PLAIN_NUMBER)) for each in pair)
    except (TypeError, ValueError):
        latitude = longitude = math.nan
    if not (abs(latitude) <= 90 and abs(longitude) <= 360):
        raise BadItem(
            f"{pair} is not a latitude and a longitude in decimal degrees; give both or neither"
        )
    return latitude, longitude


def _article(reference: str) -> tuple[str, str]:
    if not (match := _ARTICLE.fullmatch(reference)):
        raise BadItem(f"write the article {reference!r} as its address, or as en:Title")
    return match[1] or match[3], (match[4] or unquote(match[2])).replace("_", " ")
