"""Which mentions of persons are of one person: "Mr. Smith" after "Adam Smith"."""

import enum
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.extract.linking.names import Name
from foxing.extract.linking.spelling import skeleton_of
from foxing.extract.linking.vocabulary import FEMININE, MASCULINE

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
    each = [max(_agreement(one, other) for other in known) for one in given]
    # A middle name may be missing on either side, and an unknown title looks like a forename.
    if Agreement.IN_FULL in each:
        return Agreement.IN_FULL
    return each[0]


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
            bearers[surname] = bearers.pop(surname, {}) | {(name.forenames, _sex(name)): at}
            if len(bearers) > _REMEMBERED_SURNAMES:
                del bearers[next(iter(bearers))]
    return found


def _fits(short: Name, full: Name) -> bool:
    if {_sex(short), _sex(full)} == {"f", "m"}:
        return False
    return len("".join(short.forenames)) < len("".join(full.forenames)) and all(
        any(known.startswith(given) for known in full.forenames) for given in short.forenames
    )


def _sex(name: Name) -> str:
    return "f" if name.titles & FEMININE else "m" if name.titles & MASCULINE else ""
