"""Step 2: what speaks for each candidate of a mention, and for none of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.extract.linking import vocabulary
from foxing.extract.linking.context import Context, stems_of_words
from foxing.extract.linking.coreference import Agreement
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.knowledge import Entry, era_of
from foxing.extract.linking.lookup import Candidate, Part
from foxing.extract.linking.names import Name

Floats = NDArray[np.float64]

#: Each feature with its unfitted weight: what it adds to the log odds of a candidate against NIL.
#: They are set by argument. An exact name of the right kind is right about nine times in ten; a
#: contradiction outweighs any fame; a lone surname needs fame or a small list.
WEIGHTS = {
    "candidate": 1.5,
    # The name
    "misread": 0.0,
    "misread_in_crowd": -0.4,
    "cost": -0.03,
    "cost_a_letter": -1.8,
    "garbled": -2.5,
    "brief": -1.5,
    "length": 0.3,
    "short_form": -1.0,
    "core": -0.2,
    "uninflected": -1.0,
    "surname": -1.5,
    "misread_surname": -2.0,
    "some_words": -4.0,
    "first_words": 1.0,
    "letters_left": -5.0,
    "in_language": 0.3,
    "initials_agree": 2.0,
    "forenames_agree": 2.5,
    "forenames_unknown": -2.0,
    "forenames_differ": -8.0,
    "sex_differs": -8.0,
    "may_be_a_wife": -1.0,
    # Priors
    "attested": 1.0,
    "name_uses": 0.3,
    "share_of_name": 0.7,
    "uses": 0.2,
    "used_in_language": 0.5,
    "sitelinks": 0.25,
    "population": 0.05,
    "names": 0.5,
    # Type
    "kind_agrees": 1.0,
    "kind_differs": -5.0,
    "related_kind": -0.5,
    "place_in_body": -4.0,
    "town": 0.3,
    "class_agrees": 1.5,
    "class_differs": -2.0,
    # Date
    "not_yet": -7.0,
    "no_longer": -1.0,
    "contemporary": 1.0,
    "undated_person": -0.5,
    "used_in_era": 0.7,
    "used_in_other_eras": -0.3,
    # Context
    "context": 6.0,
    "qualified": 2.0,
    # The mention, alike for all of its candidates
    "person": -0.8,
    "body": -1.0,
    "periodical": -1.0,
    "lone_surname": -0.5,
    "honorific": -0.7,
    "high_title": 0.7,
    "namesakes": -0.7,
    "used_for_nobody": -1.0,
    # The document's other mentions
    "named_elsewhere": 2.0,
    "nearby": 2.0,
}
FEATURES = tuple(WEIGHTS)
_COLUMNS = {name: at for at, name in enumerate(FEATURES)}

# About one likely error in five letters.
_LEGIBLE_COST = 1.3
# Wikipedia counts in tens of thousands, which must not drown all else.
_ENOUGH_USES = 300
# Nobody is in the news before this age.
_YOUNGEST = 10
_LONGEST_LIFE = 90
# Most persons in any general knowledge base became known after this.
_MODERN = 1950
# A list of up to so many entries is a collection's own, where a namesake is unlikely.
_OWN_LIST = 1000
_NEIGHBOURS = 20
_NEAR_KILOMETRES = 400
_EARTH_KILOMETRES = 6371
_TOWN, _REGION = stems_of_words(vocabulary.TOWN_WORDS), stems_of_words(vocabulary.REGION_WORDS)


class Setting(NamedTuple):
    """What holds for a whole document."""

    language: str
    year: int | None
    entries: int

    @property
    def crowding(self) -> float:
        """The more entries there are, the likelier one is to fit a name by chance."""
        return math.log10(max(self.entries / _OWN_LIST, 1))


class Question(NamedTuple):
    """A mention with its candidates, and a row of features for each."""

    name: Name
    candidates: list[Candidate]
    features: Floats


def question(
    name: Name,
    kind: Kind,
    candidates: list[Candidate],
    context: Context,
    nobody_uses: int,
    setting: Setting,
) -> Question:
    person = kind == Kind.PER
    shared = {
        "candidate": 1,
        "person": person,
        "body": kind == Kind.ORG,
        "periodical": kind == Kind.PROD,
        "lone_surname": person and len(name.core) == 1,
        "honorific": bool(name.titles & (vocabulary.MASCULINE | vocabulary.FEMININE)),
        "high_title": bool(name.titles & vocabulary.HIGH_TITLES),
        "namesakes": person * setting.crowding,
        "used_for_nobody": math.log1p(nobody_uses),
    }
    rows = []
    for candidate in candidates:
        entry = candidate.entry
        row = shared | _of_name(candidate, name, setting) | _of_priors(candidate, setting)
        row |= _of_kind(entry, kind) | _of_date(entry, setting.year)
        if entry.kinds & Kind.LOC.value:
            row |= _of_place(candidate, name, kind)
        row["context"] = context.similarity(entry.stems)
        # As Scotland does in "Perth, Scotland".
        qualifiers = stems_of_words(word for word in name.words if word not in candidate.key)
        row["qualified"] = not qualifiers.isdisjoint(entry.stems)
        rows.append([row.get(feature, 0.0) for feature in FEATURES])
    return Question(name, candidates, np.array(rows, float).reshape(-1, len(FEATURES)))


def _of_name(candidate: Candidate, name: Name, setting: Setting) -> dict[str, float]:
    part, letters = candidate.part, len(candidate.key)
    # Where the full names match, their forenames have been compared already.
    by_surname = bool(name.surname) and (part == Part.SURNAME or candidate.sense.short)
    forenames = candidate.forenames if by_surname and name.forenames else None
    return {
        "misread": candidate.cost > 0,
        "misread_in_crowd": (candidate.cost > 0) * setting.crowding,
        "cost": candidate.cost,
        "cost_a_letter": candidate.cost / letters,
        "garbled": max(candidate.cost / letters - _LEGIBLE_COST, 0),
        "brief": letters < 4,
        "length": math.log(letters / 7),
        "short_form": candidate.sense.short,
        "core": part == Part.CORE,
        "uninflected": part == Part.UNINFLECTED,
        "surname": part == Part.SURNAME,
        "misread_surname": by_surname and candidate.cost > 0,
        "some_words": part == Part.SOME_WORDS,
        "first_words": part == Part.SOME_WORDS and "".join(name.core).startswith(candidate.key),
        "letters_left": (part == Part.SOME_WORDS) * (1 - letters / len(name.whole)),
        "in_language": setting.language in candidate.sense.listed,
        "sex_differs": {name.sex, candidate.entry.sex} == {"f", "m"},
        "may_be_a_wife": name.sex == "f" and not (name.forenames or candidate.entry.sex),
        "forenames_unknown": forenames == Agreement.UNKNOWN,
        "initials_agree": forenames == Agreement.INITIALS,
        "forenames_agree": forenames == Agreement.IN_FULL,
        "forenames_differ": forenames == Agreement.CONTRARY,
    }


def _of_priors(candidate: Candidate, setting: Setting) -> dict[str, float]:
    entry, uses = candidate.entry, candidate.sense.uses
    return {
        "attested": uses > 0,
        "name_uses": math.log1p(min(uses, _ENOUGH_USES)),
        "share_of_name": math.log((uses + 1) / (candidate.key_uses + 1)),
        "uses": math.log1p(min(sum(entry.uses.values()), _ENOUGH_USES)),
        "used_in_language": setting.language in entry.uses,
        "sitelinks": math.log1p(entry.sitelinks),
        "population": math.log1p(entry.population),
        "names": math.log(max(entry.names, 1)),
    }


def _of_kind(entry: Entry, kind: Kind) -> dict[str, float]:
    if not kind or not entry.kinds:
        return {}
    if int(kind) & entry.kinds:
        return {"kind_agrees": 1}
    # A town stands for its team, a country for its government, and a paper for its publisher.
    related = {Kind.ORG: Kind.LOC | Kind.PROD, Kind.LOC: Kind.ORG, Kind.PROD: Kind.ORG}
    return {"related_kind" if related.get(kind, 0) & entry.kinds else "kind_differs": 1}


def _of_place(candidate: Candidate, name: Name, kind: Kind) -> dict[str, float]:
    """Towns and their regions often share a name, which alone usually means the town."""
    stems = candidate.entry.stems.keys()
    is_town, is_region = not stems.isdisjoint(_TOWN), not stems.isdisjoint(_REGION)
    called_town = not vocabulary.TOWN_WORDS.isdisjoint(name.words)
    called_region = not vocabulary.REGION_WORDS.isdisjoint(name.words)
    agrees = (called_town and is_town) or (called_region and is_region and not is_town)
    return {
        "town": is_town,
        "class_agrees": agrees,
        "class_differs": not agrees
        and ((called_town and is_region) or (called_region and is_town)),
        # The Bank of Leith is not Leith.
        "place_in_body": kind != Kind.LOC and candidate.part == Part.SOME_WORDS,
    }


def _of_date(entry: Entry, year: int | None) -> dict[str, float]:
    if year is None:
        return {}
    in_era = era_of(year) in entry.eras
    found: dict[str, float] = {
        "used_in_era": in_era,
        "used_in_other_eras": any(entry.eras) and not in_era,
    }
    start, end = entry.start, entry.end
    if entry.kinds == Kind.PER:
        if start is None:
            return found | {"undated_person": year < _MODERN and not entry.uses}
        alive = start + _YOUNGEST <= year <= (start + _LONGEST_LIFE if end is None else end + 1)
        return found | {"not_yet": year < start + _YOUNGEST, "contemporary": alive}
    if start is not None and year < start:
        # A place is often dated by its present constitution, and is older than that.
        return found | {"no_longer" if entry.kinds & Kind.LOC else "not_yet": 1}
    if end is not None:
        return found | {"no_longer" if year > end else "contemporary": 1}
    return found


def add_coherence(questions: Sequence[Question], chances: Sequence[Floats]) -> None:
    """Fills in what the likeliest candidates of the mentions around say of each candidate."""
    leaders = [
        (asked.name.core, asked.candidates[best].entry, float(chance[best]))
        for asked, chance in zip(questions, chances, strict=True)
        for best in [int(chance[:-1].argmax())]
    ]
    for at, asked in enumerate(questions):
        others = {
            core: (entry, chance)
            for core, entry, chance in leaders[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
            if core != asked.name.core
        }.values()
        named = {entry.id: chance for entry, chance in sorted(others, key=lambda pair: pair[1])}
        entries = [candidate.entry for candidate in asked.candidates]
        asked.features[:, _COLUMNS["named_elsewhere"]] = [named.get(e.id, 0) for e in entries]
        places = [(*entry.position, chance) for entry, chance in others if entry.position]
        located = {row: entry.position for row, entry in enumerate(entries) if entry.position}
        if places and located:
            nearness = _nearness(np.array(list(located.values())), np.array(places))
            asked.features[list(located), _COLUMNS["nearby"]] = nearness


def _nearness(positions: Floats, places: Floats) -> Floats:
    """From 0 to 1: how near each position is to the places, whose third column is a weight."""
    here, there = np.radians(positions)[:, None], np.radians(places[:, :2])
    halves = np.sin((here - there) / 2) ** 2
    haversine = halves[..., 0] + np.cos(here[..., 0]) * np.cos(there[:, 0]) * halves[..., 1]
    kilometres = 2 * _EARTH_KILOMETRES * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))
    near: Floats = np.exp(-kilometres / _NEAR_KILOMETRES) @ places[:, 2] / (places[:, 2].sum() + 1)
    return near
