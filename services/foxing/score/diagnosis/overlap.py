"""What the training sets share, and what each has alone."""

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_EXAMPLES = 20


@dataclass(frozen=True)
class Overlap:
    """Counts of different entries: words, lemmas or n-grams."""

    #: For each two sets. A set with itself gives its size.
    shared: dict[str, dict[str, int]]
    in_all: int
    alone: dict[str, int]
    #: The commonest of those.
    commonest_in_all: list[str]
    commonest_alone: dict[str, list[str]]


def overlap(sets: Mapping[str, Mapping[str, int]]) -> Overlap:
    entries = {name: set(counts) for name, counts in sets.items()}
    in_all = set.intersection(*entries.values())
    alone = {
        name: own.difference(*(other for key, other in entries.items() if key != name))
        for name, own in entries.items()
    }
    return Overlap(
        shared={a: {b: len(entries[a] & entries[b]) for b in entries} for a in entries},
        in_all=len(in_all),
        alone={name: len(own) for name, own in alone.items()},
        commonest_in_all=commonest({e: sum(c[e] for c in sets.values()) for e in in_all}),
        commonest_alone={name: commonest(sets[name], own) for name, own in alone.items()},
    )


def commonest(
    counts: Mapping[str, int], among: Iterable[str] | None = None, limit: int = _EXAMPLES
) -> list[str]:
    entries = counts if among is None else among
    return heapq.nsmallest(limit, entries, key=lambda entry: (-counts[entry], entry))
