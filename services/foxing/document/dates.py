"""When a text was published, as YYYY, YYYY-MM or YYYY-MM-DD. An empty string is an unknown date."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import takewhile

from foxing.v1.item_pb2 import Item

_MONTH_NAMES = (
    "january janvier januar jan",
    "february février februar feb",
    "march mars märz mar",
    "april avril apr",
    "may mai",
    "june juin juni jun",
    "july juillet juli jul",
    "august août aug",
    "september septembre sept sep",
    "october octobre oktober oct okt",
    "november novembre nov",
    "december décembre dezember dec dez",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ]\d.*|Z|[+-]\d\d:\d\d)?)?)?", re.ASCII)
_YEAR = r"(?P<year>1[4-9]\d\d|20\d\d)"
_NAMED = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
# One of these stands for a whole date wherever it is found.
_WHOLE_DATES = [
    re.compile(rf"(?<![0-9]){pattern}(?![0-9])")
    for pattern in (
        rf"{_YEAR}(?P<gap>[-_./])(?P<month>\d\d)(?P=gap)(?P<day>\d\d)",
        # Two more digits number the day's editions. Behind a letter, the digits are a shelf mark.
        rf"(?<![a-z]){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:0[1-9])?",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)(?P<gap>[-_/])(?P<month>\d\d)(?P=gap){_YEAR}",
        rf"(?P<month>\d\d)(?P<gap>[-_/])(?P<day>1[3-9]|[23]\d)(?P=gap){_YEAR}",
        rf"(?:{_DAY}[-_ ]?)?(?<![a-z]){_NAMED}[-_ ]?{_YEAR}",
        rf"(?<![a-z]){_NAMED}[-_ ]{_DAY},?[-_ ]{_YEAR}",
    )
]
# Cameras and scanners name a file by the moment at which they made it.
_TIME_STAMP = re.compile(
    r"(?<![a-z])(?:img|pxl|dsc|scan|scanned|screenshot)[-_ ]?20\d\d[-_.]?\d\d[-_.]?\d\d"
    r"|20\d\d[-_.]?\d\d[-_.]?\d\d(?:[-_ t]| at )\d\d[-_.:]?\d\d[-_.:]?\d\d"
)


def fill_date(item: Item) -> None:
    """From the package or manifest, else the text's own file, else its reference, else its name."""
    item.document.date = (
        iso_date(item.source.date)
        or item.document.date
        or item.reference.date
        # The name of a IIIF page is made up of its address and a digest.
        or ("" if item.source.HasField("canvas") else date_in_name(item.name))
    )


def iso_date(text: str) -> str:
    """Of a date in the form of ISO 8601, less any time of day."""
    match = _ISO.fullmatch(text.strip())
    return _date(*(int(part) for part in match.groups() if part)) if match else ""


def date_in_name(name: str) -> str:
    """A bare year is none, since it may number a page, and nor is 01-02-1890."""
    found = set(_whole_dates(_TIME_STAMP.sub(" ", _folded(name))))
    return found.pop() if len(found) == 1 else ""


def catalogue_date(text: str) -> str:
    """Of a date as a catalogue gives it, such as "[1879]" or "17 février 1824"."""
    if found := iso_date(text) or shared_date(_whole_dates(_folded(text))):
        return found
    # A second number makes it a range.
    numbers = {number for number in re.findall("[0-9]+", text) if number.strip("0")}
    return iso_date(numbers.pop()) if len(numbers) == 1 else ""


def shared_date(dates: Iterable[str]) -> str:
    """What the most exact of them agree on: two days of one month give that month."""
    known = [date.split("-") for date in dates if date]
    longest = max(map(len, known), default=0)
    parts = map(set, zip(*(date for date in known if len(date) == longest), strict=True))
    return "-".join(part.pop() for part in takewhile(lambda part: len(part) == 1, parts))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def _whole_dates(text: str) -> Iterator[str]:
    for pattern in _WHOLE_DATES:
        for match in pattern.finditer(text):
            month = _MONTHS.get(match["month"]) or int(match["month"])
            day = [int(match["day"])] if match["day"] else []
            if date := _date(int(match["year"]), month, *day):
                yield date


def _date(*parts: int) -> str:
    year, month, day = (*parts, 1, 1)[:3]
    try:
        return "-".join(datetime.date(year, month, day).isoformat().split("-")[: len(parts)])
    except ValueError:
        return ""
