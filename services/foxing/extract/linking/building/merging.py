"""Merges all that the sources say of one id into an entry and the senses of its names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from foxing.extract.linking.building.records import Origin, Record, Use
from foxing.extract.linking.context import stems_of
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.knowledge import Entry, Sense
from foxing.extract.linking.names import parse_name

_MOST_STEMS = 200
_MOST_FORENAMES = 12

Key = TypeVar("Key")


def merge(
    number: int, records: Iterable[Record], kinds_of_classes: Mapping[str, int]
) -> tuple[Entry, dict[str, Sense]] | None:
    """None for a Wikidata item that is no person, place, body or periodical."""
    entry = Entry("", "", "", 0, 0, 0, 0, None, None, None, [], {}, {}, {})
    names: dict[tuple[str, str], None] = {}
    uses: list[Use] = []
    stems: Counter[int] = Counter()
    wanted, listed_kinds, used_kinds = False, 0, 0
    for record in records:
        _add_facts(entry, record)
        wanted |= record.classes is None
        used_kinds |= record.kinds
        listed_kinds |= 0 if record.uses else record.kinds
        for name in record.classes or ():
            listed_kinds |= kinds_of_classes.get(name, 0)
        names |= dict.fromkeys(record.names)
        for text in record.texts:
            stems.update(stems_of(text))
        for use in record.uses:
            stems.update(use.stems)
            use.stems = []
            uses.append(use)
    # A list knows best what its entry is, unless it calls it by a word that is unknown here.
    entry.kinds = listed_kinds & ~Kind.OTHER.value or used_kinds & ~Kind.OTHER.value or listed_kinds
    if not (wanted or entry.kinds):
        return None
    entry.stems = dict(stems.most_common(_MOST_STEMS))
    senses = _listed_senses(entry, number, names)
    if uses:
        _add_uses(entry, number, uses, senses)
    return entry, senses


def _add_facts(entry: Entry, record: Record) -> None:
    """The first source that knows a fact decides it."""
    entry.id = record.id
    entry.label = entry.label or (record.names[0][0] if record.names else "")
    entry.uri = entry.uri or record.uri
    entry.sex = entry.sex or record.sex
    entry.sitelinks = entry.sitelinks or record.sitelinks
    entry.population = entry.population or record.population
    entry.position = entry.position or record.position
    entry.start = record.start if entry.start is None else entry.start
    entry.end = record.end if entry.end is None else entry.end


def _listed_senses(entry: Entry, number: int, names: Iterable[tuple[str, str]]) -> dict[str, Sense]:
    kind = next((k for k in (Kind.PER, Kind.LOC) if k.value & entry.kinds), Kind.UNKNOWN)
    senses: dict[str, Sense] = {}
    forenames: dict[str, None] = {}
    for text, language in names:
        name = parse_name(text, kind)
        forenames |= dict.fromkeys(name.forenames)
        for key in (name.whole, *sorted(name.short_forms())):
            sense = senses.setdefault(key, Sense(number, True, [], 0))
            sense.short &= key != name.whole
            if language not in sense.listed:
                sense.listed.append(language)
    senses.pop("", None)
    entry.names = sum(not sense.short for sense in senses.values())
    entry.forenames = list(forenames)[:_MOST_FORENAMES]
    return senses


def _add_uses(entry: Entry, number: int, uses: list[Use], senses: dict[str, Sense]) -> None:
    by_key: Counter[tuple[str, Origin]] = Counter()
    by_language: Counter[tuple[str, Origin]] = Counter()
    for use in uses:
        by_language[use.language, use.origin] += use.count
        if use.origin == Origin.CORPUS:
            entry.eras[use.era] = entry.eras.get(use.era, 0) + 1
        name = parse_name(use.text, Kind(use.kind))
        for key in filter(None, use.forms()):
            by_key[key, use.origin] += use.count
            sense = senses.setdefault(key, Sense(number, True, [], 0))
            # What a list calls a short form stays one, so that no one document decides it.
            if not sense.listed:
                sense.short &= key not in (name.whole, "".join(name.core))
        if not entry.names:
            entry.forenames = [*dict.fromkeys([*entry.forenames, *name.forenames])]
    del entry.forenames[_MOST_FORENAMES:]
    for key, count in _totals(by_key).items():
        senses[key].uses = count
    entry.uses = _totals(by_language)
    entry.label = entry.label or max(uses, key=lambda use: by_key[use.forms()[0], use.origin]).text


def _totals(counts: Counter[tuple[Key, Origin]]) -> dict[Key, int]:
    """A table of aliases is often made from the same corpus, and must not count it twice."""
    return {
        key: max(counts[key, Origin.TABLE], counts[key, Origin.CORPUS])
        + counts[key, Origin.WIKIPEDIA]
        for key, _ in counts
    }
