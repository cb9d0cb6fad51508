"""What counts say about a string. Expansion and the learning of habits weigh them alike."""

from math import prod

from foxing.search.language import Language
from foxing.search.words import HYPHEN, parts_of

# The share of the gaps between real words that are a hyphen, or other marks with no space.
_HYPHENED, _MARKED = 0.1, 0.1
# Real words come in bursts, and misreadings less so.
_BURST = 3
_LEEWAY = 3
_LEAST_DUE = 0.5


def as_itself(count: int, expected: float, misreadings: float) -> float:
    """The weight of its being printed as it stands, to be set against that of `misreadings`.

    `expected` is how often the language would have it in a collection of this size.
    """
    unexplained = max(1, count / (1 + _LEEWAY * misreadings))
    return min(expected * unexplained**_BURST, count)


def times_printed(count: float, listed: float, size: int) -> float:
    """A word that is nearly always misread, as with a long s, has a count far below its due."""
    return max(count, _LEAST_DUE * listed * size)


def frequency_of_entry(entry: str, language: Language) -> float:
    parts = parts_of(entry)
    joint = 1 if len(parts) == 1 else _HYPHENED if HYPHEN in entry else _MARKED
    return joint * prod(map(language.frequency, parts))
