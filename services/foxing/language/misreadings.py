"""The channel's edits as arrays, ordered so that a piece's cheap ones are found at once."""

import math
import string
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from foxing.language.stored import SHIPPED, Arrays, read_arrays
from foxing.language.trie import BETWEEN_WORDS, PADDING, STEPS

#: The probability of each edit, by what was printed and what was read.
Chances = Mapping[tuple[str, str], float]

LONGEST_PIECE = 3
#: Stands for whatever one character was read.
ANYTHING = "\0"
#: An edit that puts this starts a new word, and prints nothing.
JOINT = "\1"
#: Bits for where a printed piece may stand.
WITHIN_WORDS, STARTING_WORDS, AMONG_CAPITALS = 1, 2, 4

_UNSEEN_SUBSTITUTION, _UNSEEN_DELETION, _UNSEEN_INSERTION = 6e-5, 2e-4, 4e-5
_WRONG_CASE = 3e-4
_LEAST_CHANCE = 2e-6
_COST_RANGE = 1024


class Misreadings:
    def __init__(self, chances: Chances, alphabet: str, joint: float = 0) -> None:
        """`joint` is the chance that a word goes on with another, as in a compound."""
        symbols = {letter: symbol for symbol, letter in enumerate(alphabet)}
        symbols |= dict.fromkeys(" '" + JOINT, BETWEEN_WORDS)
        every = {(JOINT, ""): joint} | _unseen(alphabet)
        every |= {edit: max(chance, every.get(edit, 0)) for edit, chance in chances.items()}
        rows = sorted(
            (read, round(-STEPS * math.log(min(chance, 0.5))), printed)
            for (printed, read), chance in every.items()
            if chance > _LEAST_CHANCE
            and max(len(printed.lower()), len(read)) <= LONGEST_PIECE
            and symbols.keys() >= set(printed.lower())
        )
        self.read = [read for read, _, _ in rows]
        self.printed = [printed for _, _, printed in rows]
        self.joint = self.printed.index(JOINT) if joint else -1
        self.elides = np.array(["'" in printed for printed in self.printed])
        self.costs = np.array([cost for _, cost, _ in rows], np.int32)
        self.places = np.array([_places(printed) for printed in self.printed], np.uint8)
        self.symbols = np.full((LONGEST_PIECE, len(rows)), PADDING, np.uint8)
        for number, printed in enumerate(self.printed):
            self.symbols[: len(printed.lower()), number] = [symbols[c] for c in printed.lower()]
        #: A number for each piece that is read, from 1.
        self.pieces = {read: number for number, read in enumerate(dict.fromkeys(self.read), 1)}
        self._order = np.array([self.pieces[read] for read in self.read]) * _COST_RANGE + self.costs
        self._firsts = np.searchsorted(self._order, np.arange(len(self.pieces) + 1) * _COST_RANGE)

    def within(
        self, pieces: NDArray[np.int32], budgets: NDArray[np.int32]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each edit that gives a piece within its budget: the piece's place, and the edit."""
        firsts = self._firsts[pieces]
        limits = pieces * _COST_RANGE + np.minimum(budgets, _COST_RANGE - 1)
        counts = np.maximum(np.searchsorted(self._order, limits, "right") - firsts, 0)
        owners = np.repeat(np.arange(len(pieces)), counts)
        return owners, np.arange(len(owners)) + (firsts - np.cumsum(counts) + counts)[owners]


def _unseen(alphabet: str) -> dict[tuple[str, str], float]:
    chances = {(letter, ANYTHING): _UNSEEN_SUBSTITUTION for letter in string.ascii_letters}
    chances |= {(letter, ""): _UNSEEN_DELETION for letter in string.ascii_letters}
    for letter in alphabet:
        if letter != letter.upper():
            chances[letter, letter.upper()] = chances[letter.upper(), letter] = _WRONG_CASE
    return chances | {("", ANYTHING): _UNSEEN_INSERTION}


def _places(printed: str) -> int:
    return (
        WITHIN_WORDS * (printed == printed.lower())
        | STARTING_WORDS * (printed[1:] == printed[1:].lower())
        | AMONG_CAPITALS * (printed == printed.upper())
    )


def chances_in(arrays: Arrays) -> dict[tuple[str, str], float]:
    edits = map(tuple, arrays["edits"].tolist())
    return dict(zip(edits, arrays["edit_chances"].tolist(), strict=True))


def arrays_of(chances: Chances) -> Arrays:
    return {
        "edits": np.array(list(chances)),
        "edit_chances": np.array(list(chances.values()), np.float32),
    }


def shipped_chances() -> dict[tuple[str, str], float]:
    return chances_in(read_arrays(SHIPPED / "misreadings.npz"))
