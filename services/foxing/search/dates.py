"""Dates that may name only a year or a month."""

import datetime
import re

from foxing.errors import WrongCall

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


def days_of(date: str) -> tuple[str, str] | None:
    """The first and last day that it may mean, as text that sorts. None if it is no date."""
    if not (match := _DATE.fullmatch(date)):
        return None
    year, month, day = match.groups()
    try:
        first = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return None
    return first.isoformat(), f"{year}-{month or 12}-{day or 31}"


def period(since: str | None, until: str | None) -> tuple[str, str]:
    """Both ends are included."""
    first, last = _asked(since or "0001")[0], _asked(until or "9999")[1]
    if first > last:
        raise WrongCall(f"--since {since} is later than --until {until}.")
    return first, last


def _asked(date: str) -> tuple[str, str]:
    if days := days_of(date):
        return days
    raise WrongCall(f"{date!r} is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.")
