"""How often each letter occurs in each training set."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

#: A letter with this share of its occurrences in one set is nearly that set's alone.
OWN_SHARE = 0.9


@dataclass(frozen=True)
class Letter:
    letter: str
    total: int
    #: Each of these three is by set.
    counts: dict[str, int]
    share_of_letter: dict[str, float]
    share_of_set: dict[str, float]
    nearly_only_in: str | None


def alphabet(characters: Mapping[str, Counter[str]]) -> list[Letter]:
    """The commonest first, from each set's counts of characters."""
    letters = {
        name: Counter({c: n for c, n in counts.items() if c[0].isalpha()})
        for name, counts in characters.items()
    }
    sizes = {name: counts.total() or 1 for name, counts in letters.items()}
    rows = []
    for letter, total in sum(letters.values(), Counter()).items():
        counts = {name: own[letter] for name, own in letters.items()}
        owner = max(counts, key=counts.__getitem__)
        rows.append(
            Letter(
                letter,
                total,
                counts,
                {name: count / total for name, count in counts.items()},
                {name: count / sizes[name] for name, count in counts.items()},
                owner if len(counts) > 1 and counts[owner] >= OWN_SHARE * total else None,
            )
        )
    return sorted(rows, key=lambda row: (-row.total, row.letter))
