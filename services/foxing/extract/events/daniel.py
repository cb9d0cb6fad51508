"""DAnIEL (Lejeune et al.) as Boros et al. describe it: names that repeat across an article's zones.

The paper lists the maximal repeats, and keeps those that cover enough of a name. One does so just
when a long enough piece of the name repeats, so this looks for the pieces, with no suffix array.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

import foxing
from foxing.extract.events import gazetteer
from foxing.extract.events.detector import Finding, Part, Text
from foxing.extract.events.pack import Pack, PackOptions

_HEAD_PARAGRAPHS, _FOOT_PARAGRAPHS = 3, 2


class Repeat(NamedTuple):
    """Better ones sort later."""

    coverage: float
    length: int
    occurrences: int
    start: int
    value: str


class DanielDetector:
    class Options(PackOptions, frozen=True):
        #: The share of a name that a repeat must cover.
        ratio: Annotated[float, Meta(gt=0, le=1)] = 0.8

    def __init__(self, options: Options) -> None:
        self._pack, self._options = Pack(options.model), options
        self._wording = functools.cache(self._pack.wording)
        self._countries = functools.cache(
            lambda code: gazetteer.countries(self._wording(code), code)
        )
        self.version, self.model = foxing.__version__, self._pack.name

    def find(self, text: Text) -> Iterator[Finding]:
        zones, described = zones_of(text), self._pack.description
        for language in self._pack.languages_for(text.language):
            wording = self._wording(language)
            if not (subject := self._best(wording.names(), text.content, zones)):
                continue
            parts, countries = [_part(described.subject, subject)], self._countries(language)
            if place := self._best(countries.values(), text.content, zones):
                parts.append(_part("location", place))
            elif source := countries.get(self._options.country.upper() or wording.country):
                parts.append(Part("location", 0, 0, source[0]))
            yield Finding(described.type, parts)
            return

    def _best(self, lists: Iterable[list[str]], text: str, zones: Sequence[int]) -> Repeat | None:
        """A capital that begins a sentence is no other letter, but `US` is not `us`."""
        lowered = text.replace("İ", "I").lower().replace("\n", " ")
        found = []
        for names in lists:
            for name in names:
                sought, searched = (name, text) if name.isupper() else (name.lower(), lowered)
                if each := repeat(sought, searched, zones, self._options.ratio):
                    found.append(each._replace(value=names[0]))
        return max(found, default=None)


def zones_of(text: Text) -> list[int]:
    """Where the title with two paragraphs, the body and the last two paragraphs begin and end.

    In an article too short for a body, each paragraph is a zone.
    """
    starts = list(text.paragraphs)
    if len(starts) > _HEAD_PARAGRAPHS + _FOOT_PARAGRAPHS:
        starts = [0, starts[_HEAD_PARAGRAPHS], starts[-_FOOT_PARAGRAPHS]]
    return [*starts, len(text.content)]


def repeat(name: str, text: str, zones: Sequence[int], ratio: float) -> Repeat | None:
    """The longest piece of the name that lies in two zones. One of any two zones is salient."""
    for size in range(len(name), math.ceil(ratio * len(name) - 1e-9) - 1, -1):
        for piece in (name[at : at + size] for at in range(len(name) - size + 1)):
            if (start := text.find(piece)) >= 0:
                bounds = itertools.pairwise(zones)
                if sum(text.find(piece, *zone) >= 0 for zone in bounds) > 1:
                    return Repeat(size / len(name), size, text.count(piece), start, name)
    return None


def _part(role: str, found: Repeat) -> Part:
    return Part(role, found.start, found.start + found.length, found.value)
