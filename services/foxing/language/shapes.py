"""What a token looks like in any language: its capitals, figures and signs."""

import functools
import re
from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np

from foxing.language.network import Floats

_STOPS = ".,;:!?"
_JOINERS = "'-"
_MARKS = '"“”„‚«»‹›()[]—–…&£$%°§/*†='
_SIGN_COSTS = (
    dict.fromkeys(_MARKS, 7.0)
    | dict.fromkeys(_STOPS + _JOINERS + '"', 5.0)
    | {".": 3.0, ",": 2.8, " ": 0.0}
)
_STRAY_SIGN = 11.0


class Shape(IntEnum):
    """The columns of `shapes_of`."""

    LENGTH = 0
    CAPITALISED = auto()
    ALL_CAPITALS = auto()
    FIGURES = auto()
    STOPS = auto()
    JOINERS = auto()
    MARKS = auto()
    STRAY_SIGNS = auto()
    #: The rest count oddities.
    CAPITALS_WITHIN = auto()
    FIGURES_BY_LETTERS = auto()
    SIGNS_WITHIN = auto()
    SIGNS_IN_A_ROW = auto()
    LEADING_STOPS = auto()


# On a token's outline, in which a stands for a small letter, 9 for a figure, and so on.
_ODDITIES = [
    re.compile(pattern)
    for pattern in ("aA|AAa", "[aA]9|9[aA](?=[aA9]{2})|^9[aA]", r'[aA][."~]+(?=a)|a[."~]+(?=A)',
                    r"[.~-](?=[.~-])", r"^[.-]+[aA]")
]  # fmt: skip
_ODDITY_COSTS = np.array([6, 5, 4, 1.5, 3], np.float32)


def sign_cost(unit: str) -> float:
    """Of a unit that is not a word."""
    return 3 + 1.5 * len(unit) if unit[0].isdigit() else _SIGN_COSTS.get(unit, _STRAY_SIGN)


def is_stray(sign: str) -> bool:
    return not sign.isalnum() and sign not in _SIGN_COSTS


def shapes_of(tokens: Sequence[str]) -> Floats:
    shapes = [_shape(token.translate(_OUTLINE)) for token in tokens]
    return np.array(shapes, np.float32).reshape(-1, len(Shape))


def oddity_costs(shapes: Floats) -> Floats:
    return shapes[:, Shape.CAPITALS_WITHIN :] @ _ODDITY_COSTS


@functools.lru_cache(maxsize=1 << 14)
def _shape(outline: str) -> tuple[int, ...]:
    return (
        len(outline),
        outline.lstrip('."-~').startswith("A"),
        outline.count("A") > 1 and "a" not in outline,
        *map(outline.count, '9.-"~'),
        *(len(oddity.findall(outline[:100])) for oddity in _ODDITIES),
    )


class _Outline(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isalpha():
            kind = "A" if character.isupper() else "a"
        elif character.isalnum():
            kind = "9"
        else:
            groups = {_STOPS: ".", _JOINERS: "-", _MARKS: '"', " ": " "}
            kind = next((kind for signs, kind in groups.items() if character in signs), "~")
        self[code] = kind
        return kind


_OUTLINE = _Outline()
