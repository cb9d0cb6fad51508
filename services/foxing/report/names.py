"""The index of a run's entities, in which the mentions of one entry or one name stand together."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from foxing.document.accents import bare_words
from foxing.document.formats.mentions import NIL
from foxing.report.annotations import EntityRecord, LinkRecord
from foxing.report.records import Record

MOST_NAMES = 5000
_PAGES_A_NAME = _SPELLINGS_A_NAME = 20
# Beyond so many spellings the rarer half is dropped, which keeps memory flat.
_MOST_SPELLINGS = 200_000
# One letter tells shorter words apart: Bern and Born, XIV and XV.
_SHORTEST_WORD = 6
# A misreading is rarer than the name. Hamburg and Homburg may be equally common.
_RARER_BY = 3
_LOOK_ALIKES = str.maketrans("f1i0", "sllo")


class Name(NamedTuple):
    type: str
    #: Its spellings with their counts, the commonest first.
    spellings: list[tuple[str, int]]
    mentions: int
    #: The first pages that have it.
    pages: list[str]
    link: LinkRecord | None


@dataclass
class _Sightings:
    spellings: Counter[str] = field(default_factory=Counter)
    pages: dict[str, None] = field(default_factory=dict)
    types: Counter[str] = field(default_factory=Counter)
    link: LinkRecord | None = None

    def name(self) -> Name:
        [(kind, _)], pages = self.types.most_common(1), [*self.pages][:_PAGES_A_NAME]
        spellings = self.spellings.most_common(_SPELLINGS_A_NAME)
        return Name(kind, spellings, self.spellings.total(), pages, self.link)


# A link's id, or else a type and a skeleton.
_Key = str | tuple[str, str]


class NameIndex:
    def __init__(self) -> None:
        self._seen: dict[_Key, _Sightings] = {}

    def add(self, record: Record) -> None:
        for entity in record.entities:
            key = _key(entity)
            seen = self._seen.setdefault(key, _Sightings())
            if isinstance(key, str) and not (seen.link and seen.link.label):
                seen.link = entity.link
            seen.types[entity.type] += 1
            seen.spellings[entity.text] += 1
            if len(seen.pages) < _PAGES_A_NAME:
                seen.pages[record.name] = None
        if len(self._seen) > _MOST_SPELLINGS:
            self._seen = dict(self._commonest_first()[: _MOST_SPELLINGS // 2])

    def names(self) -> list[Name]:
        """The most mentioned. One without a link takes rarer spellings that are a letter off."""
        groups: list[_Sightings] = []
        heads: dict[tuple[str, str], tuple[int, _Sightings]] = {}
        for found, seen in self._commonest_first():
            if isinstance(found, str):
                groups.append(seen)
                continue
            kind, skeleton = found
            count, keys = seen.spellings.total(), [(kind, key) for key in _near(skeleton)]
            near = (heads[key] for key in keys if key in heads)
            group = next((head for often, head in near if often >= _RARER_BY * count), None)
            if group is None:
                groups.append(group := _Sightings())
                if count >= _RARER_BY:
                    heads |= {key: (count, group) for key in keys if key not in heads}
            group.spellings += seen.spellings
            group.pages |= seen.pages
            group.types += seen.types
        names = [group.name() for group in groups]
        return sorted(names, key=lambda name: (-name.mentions, name.spellings[0][0]))[:MOST_NAMES]

    def _commonest_first(self) -> list[tuple[_Key, _Sightings]]:
        return sorted(self._seen.items(), key=lambda entry: -entry[1].spellings.total())


def _key(entity: EntityRecord) -> _Key:
    if entity.link and entity.link.id != NIL:
        return entity.link.id
    return entity.type, _skeleton(entity.text)


def _skeleton(name: str) -> str:
    """Without case, accents and punctuation, and with the letters that OCR confuses made one."""
    return " ".join(bare_words(name)).replace("rn", "m").translate(_LOOK_ALIKES)


def _near(skeleton: str) -> Iterator[str]:
    """Two skeletons share one of these if one letter of a long word is wrong, lost or added."""
    yield skeleton
    for word in re.finditer(rf"\w{{{_SHORTEST_WORD},}}", skeleton[:100]):
        for at in range(*word.span()):
            yield skeleton[:at] + skeleton[at + 1 :]
