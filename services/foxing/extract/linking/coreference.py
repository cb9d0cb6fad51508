"""Which mentions of persons are of one person: "Mr. Smith" after "Adam Smith"."""

import enum
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.extract.linking.names import Name
from foxing.extract.linking.spelling import skeleton_of

# One error in five letters.
_SAME_WORD = 0.8
_REMEMBERED_SURNAMES = 500


class Agreement(enum.IntEnum):
    CONTRARY = -1
    UNKNOWN = 0
    INITIALS = 1
    IN_FULL = 2


def agreement(given: Sequence[str], known: Sequence[str]) -> Agreement:
    """Of a mention's forenames with those that someone is known to have."""
    if not given or not known:
        return Agreement.UNKNOWN
    # The A. of "A. V. Hill" does not make Archibald an Asa.
    spelt_out = {name[0] for name in known if len(name) > 1}
    known = [name for name in known if name not in spelt_out]
    each = [max(_agreement(one, other) for other in known) for one in given]
    if Agreement.CONTRARY not in each:
        return max(each)
    # A source may lack a middle name, and an unknown title looks like a forename.
    return Agreement.UNKNOWN if Agreement.IN_FULL in each else Agreement.CONTRARY


def _agreement(one: str, other: str) -> Agreement:
    if min(len(one), len(other)) < 3:
        initial = one.startswith(other) or other.startswith(one)
        return Agreement.INITIALS if initial else Agreement.CONTRARY
    if Levenshtein.normalized_similarity(one, other) >= 0.7:
        return Agreement.IN_FULL
    return Agreement.INITIALS if other.startswith(one) else Agreement.CONTRARY


def antecedents(names: Sequence[Name]) -> dict[int, int]:
    """For each short name, the latest fuller one before it that fits. Both are indexes."""
    bearers: dict[str, dict[tuple[object, ...], int]] = {}
    found = {}
    for at, name in enumerate(names):
        if len(name.surname) < 2:
            continue
        surname = skeleton_of(name.surname)
        alike = process.extract(
            surname,
            list(bearers),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_SAME_WORD,
        )
        for other, *_ in alike:
            if fitting := [each for each in bearers[other].values() if _fits(name, names[each])]:
                found[at] = max(fitting)
                break
        if name.forenames and at not in found:
            bearers[surname] = bearers.pop(surname, {}) | {(name.forenames, name.sex): at}
            if len(bearers) > _REMEMBERED_SURNAMES:
                del bearers[next(iter(bearers))]
    return found


def _fits(short: Name, full: Name) -> bool:
    # Mrs. Smith, after Adam Smith, is more often his wife.
    if short.sex and (short.sex == "f") != (full.sex == "f"):
        return False
    return len("".join(short.forenames)) < len("".join(full.forenames)) and all(
        any(known.startswith(given) for known in full.forenames) for given in short.forenames
    )
