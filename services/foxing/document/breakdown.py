"""Where the errors fall: by character, by class of character and by word."""

import unicodedata
from collections import Counter
from typing import NamedTuple

from foxing.v1.score_pb2 import Tally


class ErrorRate(NamedTuple):
    """Substitutions and deletions of one character, class or word of the reference."""

    name: str
    occurrences: int
    errors: int

    @property
    def rate(self) -> float:
        return self.errors / self.occurrences


def most_errors(tally: Tally, limit: int | None = None) -> list[ErrorRate]:
    """The misread entries of `Scores.by_character` or `Scores.by_word`, the costliest first."""
    rows = (ErrorRate(name, tally.occurrences[name], n) for name, n in tally.errors.items())
    return sorted(rows, key=_costliest)[:limit]


def errors_by_class(by_character: Tally) -> list[ErrorRate]:
    occurrences: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    for character, count in by_character.occurrences.items():
        name = character_class(character)
        occurrences[name] += count
        errors[name] += by_character.errors.get(character, 0)
    return sorted((ErrorRate(c, n, errors[c]) for c, n in occurrences.items()), key=_costliest)


def _costliest(row: ErrorRate) -> tuple[int, int, str]:
    return -row.errors, row.occurrences, row.name


def character_class(character: str) -> str:
    decomposed = unicodedata.normalize("NFD", character)
    base, marks = decomposed[0], decomposed[1:]
    category = unicodedata.category(base)
    if base.isspace():
        return "space"
    if category in ("Ll", "Lu", "Lt"):
        return "accented letter" if marks else "small letter" if category == "Ll" else "capital"
    return {"L": "other letter", "N": "digit", "P": "punctuation"}.get(category[0], "symbol")
