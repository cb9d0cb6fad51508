"""Items of a Wikidata JSON dump."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from foxing.extract.linking.building.records import Record
from foxing.extract.linking.kinds import Kind

#: An item is of a kind if it is an instance of one of these, or of a class below it. The commonest
#: lower classes are here too, because an extract of the dump may lack the classes' own items.
ROOT_CLASSES = {
    Kind.PER: "Q5",
    Kind.LOC: "Q618123 Q2221906 Q56061 Q486972 Q82794 Q515 Q6256 Q3624078 Q3024240 Q5107",
    Kind.ORG: "Q43229 Q4830453 Q7278 Q3918 Q327333 Q484652 Q476028",
    Kind.PROD: "Q11032 Q1002697 Q41298",
}
_INSTANCE_OF, _SUBCLASS_OF, _POSITION, _POPULATION = "P31", "P279", "P625", "P1082"
# Birth and inception; death and dissolution.
_STARTS, _ENDS = ("P569", "P571"), ("P570", "P576")
# Headquarters and legal form.
_OF_BODIES = ("P159", "P1454")
# Birth name, official name, short name, pseudonym.
_OTHER_NAMES = ("P1477", "P1448", "P1813", "P742")
_SEX, _SEXES = "P21", {"Q6581072": "f", "Q6581097": "m"}
_YEAR_PRECISION = 9
#: Wikidata's code for a label that holds in all languages.
_EVERY_LANGUAGE = "mul"


class _Term(msgspec.Struct):
    value: str = ""
    title: str = ""


class _Snak(msgspec.Struct):
    datavalue: dict[str, Any] = {}


class _Statement(msgspec.Struct):
    mainsnak: _Snak
    rank: str = "normal"


class Item(msgspec.Struct):
    """Most of an item is never needed, and stays unparsed. An empty map is dumped as a list."""

    id: str
    labels: dict[str, msgspec.Raw] | list[None] = {}
    aliases: dict[str, msgspec.Raw] | list[None] = {}
    descriptions: dict[str, msgspec.Raw] | list[None] = {}
    sitelinks: dict[str, msgspec.Raw] | list[None] = {}
    claims: dict[str, msgspec.Raw] | list[None] = {}

    def values(self, *properties: str) -> list[Any]:
        """The preferred ones first, and none that is deprecated."""
        found = [each for raw in _present(self.claims, properties) for each in _statements(raw[1])]
        found.sort(key=lambda statement: statement.rank != "preferred")
        return [
            each.mainsnak.datavalue["value"]
            for each in found
            if each.rank != "deprecated" and "value" in each.mainsnak.datavalue
        ]

    def superclasses(self) -> list[str]:
        return _ids(self.values(_SUBCLASS_OF))


read_item = msgspec.json.Decoder(Item).decode
_term = msgspec.json.Decoder(_Term).decode
_terms = msgspec.json.Decoder(list[_Term]).decode
_statements = msgspec.json.Decoder(list[_Statement]).decode


def record_of(item: Item, languages: Sequence[str]) -> Record | None:
    """None for an item with no name in these languages."""
    codes = [*languages, _EVERY_LANGUAGE]
    names = [(_term(raw).value, code) for code, raw in _present(item.labels, codes)]
    names += [(a.value, code) for code, raw in _present(item.aliases, codes) for a in _terms(raw)]
    for value in item.values(*_OTHER_NAMES):
        if isinstance(value, str):
            names.append((value, ""))
        elif value.get("language") in codes:
            names.append((value["text"], value["language"]))
    if not names or not item.id.startswith("Q"):
        return None
    sites = {f"{language.replace('-', '_')}wiki": language for language in languages}
    positions = [
        (value["latitude"], value["longitude"])
        for value in item.values(_POSITION)
        if value.get("globe", "/Q2").endswith("/Q2")
    ]
    populations = [int(float(value["amount"])) for value in item.values(_POPULATION)]
    starts, ends = _years(item.values(*_STARTS)), _years(item.values(*_ENDS))
    is_body = any(_present(item.claims, _OF_BODIES))
    return Record(
        item.id,
        names=[(name, "" if code == _EVERY_LANGUAGE else code) for name, code in names],
        kinds=int(Kind.LOC * bool(positions) | Kind.ORG * is_body),
        texts=[_term(raw).value for _, raw in _present(item.descriptions, codes)],
        sitelinks=len(item.sitelinks),
        population=max(populations[0], 0) if populations else 0,
        position=positions[0] if positions else None,
        sex=next((_SEXES.get(each, "") for each in _ids(item.values(_SEX))), ""),
        start=min(starts, default=None),
        end=max(ends, default=None),
        articles=[(sites[site], _term(raw).title) for site, raw in _present(item.sitelinks, sites)],
        classes=_ids(item.values(_INSTANCE_OF)),
    )


def _present(
    parts: dict[str, msgspec.Raw] | list[None], keys: Sequence[str] | dict[str, str]
) -> Iterator[tuple[str, msgspec.Raw]]:
    if isinstance(parts, dict):
        yield from ((key, parts[key]) for key in keys if key in parts)


def _ids(values: list[Any]) -> list[str]:
    return [value.get("id") or f"Q{value['numeric-id']}" for value in values]


def _years(values: list[Any]) -> list[int]:
    """A time is written +1952-03-11T00:00:00Z. One that is known only to its century is left."""
    times = [value["time"] for value in values if value["precision"] >= _YEAR_PRECISION]
    return [int(time[: time.index("-", 1)]) for time in times]
