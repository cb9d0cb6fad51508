"""What a token may have been printed as: a beam search of a word list through the channel.

All tokens are searched together, a character at a time. A state is a row of one array, and holds
how far into the word list one reading of a token's first characters has come.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.misreadings import (
    AMONG_CAPITALS,
    ANYTHING,
    JOINT,
    LONGEST_PIECE,
    STARTING_WORDS,
    WITHIN_WORDS,
    Misreadings,
)
from foxing.language.shapes import sign_cost
from foxing.language.trie import (
    BETWEEN_WORDS,
    FOREIGN,
    NO_WORD,
    PADDING,
    ROOT,
    STEPS,
    Bytes,
    Nodes,
    Trie,
    code_points,
)

States = NDArray[np.int32]

LONGEST_TOKEN = 40
_MOST_EDITS = 4
# The columns of a state. Each edit is kept as its number times _PLACES, plus its place.
_TOKEN, _NODE, _COST, _COUNT, _EDITS = range(5)
_PLACES = 64
_NEVER = 10_000
#: The signs that may stand between the words of a token, with their costs.
_SEPARATORS = {"'": 2, "-": 3, "—": 5, "–": 6, ",": 7, ".": 7, ";": 8, ":": 8}
_KEPT_HYPHEN = 4 * STEPS
#: Only a word this long may begin a compound.
_SHORTEST_PART = 4


class Edit(NamedTuple):
    start: int
    read: str
    printed: str
    cost: float


class Suggestion(NamedTuple):
    text: str
    edits: tuple[Edit, ...]


class Beam(NamedTuple):
    #: The states kept for a token at each character, and how far behind the best, in nats.
    states: int = 20
    width: float = 13
    #: The same for its suggestions.
    suggestions: int = 6
    spread: float = 8


def suggest(
    tokens: Sequence[str], limits: Sequence[float], trie: Trie, channel: Misreadings, beam: Beam
) -> list[list[Suggestion]]:
    """For each token, the best readings whose words and edits together cost less than its limit.

    A token may hold a space, which every suggestion then removes.
    """
    found: list[list[Suggestion]] = [[] for _ in tokens]
    if tokens:
        for state in _Search(tokens, limits, trie, channel, beam).finals().tolist():
            suggestion = _spelt_out(tokens[state[_TOKEN]], state, channel)
            if suggestion.text != tokens[state[_TOKEN]]:
                found[state[_TOKEN]].append(suggestion)
    return found


class _Search:
    def __init__(
        self,
        tokens: Sequence[str],
        limits: Sequence[float],
        trie: Trie,
        channel: Misreadings,
        beam: Beam,
    ) -> None:
        self._trie, self._channel, self._beam = trie, channel, beam
        self._limits = (np.array(limits) * STEPS).astype(np.int32)
        self._lengths = np.array([len(token) for token in tokens])
        width = int(self._lengths.max()) + 1
        codes = code_points(tokens, width).T
        small = code_points(["".join(c.lower()[0] for c in token) for token in tokens], width).T
        self._symbols = trie.symbols(small)
        self._is_hyphen = codes == ord("-")
        self._separating = np.zeros(codes.shape, np.int32)
        for sign, cost in _SEPARATORS.items():
            self._separating[codes == ord(sign)] = cost * STEPS
        self._symbols[self._separating > 0] = BETWEEN_WORDS
        self._is_capital = codes != small
        self._is_small = (self._symbols < BETWEEN_WORDS) & ~self._is_capital
        capitals = self._is_capital.sum(0)
        self._in_capitals = (capitals > 1) & (capitals > 2 * self._is_small.sum(0))
        # What it costs to leave the signs before and after a place as they are.
        self._before, self._after = np.full((2, width, len(tokens)), _NEVER, np.int32)
        self._pieces = np.zeros((LONGEST_PIECE, width, len(tokens)), np.int32)
        piece = channel.pieces.get
        for number, token in enumerate(tokens):
            leading, trailing = _edge_costs(token), _edge_costs(token[::-1])
            self._before[: len(leading), number] = leading
            self._after[len(token) + 1 - len(trailing) : len(token) + 1, number] = trailing[::-1]
            for size in range(1, min(LONGEST_PIECE, len(token)) + 1):
                starts = range(len(token) - size + 1)
                self._pieces[size - 1, : len(starts), number] = [
                    piece(token[start : start + size], 0) for start in starts
                ]
        self._is_space = codes == ord(" ")

    def finals(self) -> States:
        waiting: defaultdict[int, list[States]] = defaultdict(list)
        finals = []
        for place, before in enumerate(self._before):
            starting = np.flatnonzero(before < _NEVER)
            fresh = np.zeros((len(starting), _EDITS + _MOST_EDITS), np.int32)
            fresh[:, :_COUNT] = np.transpose([starting, [ROOT] * len(starting), before[starting]])
            states, budgets = self._pruned(np.concatenate([fresh, *waiting.pop(place, ())]))
            lost = self._edited(states, budgets, place, self._channel.pieces[""])
            states, budgets = self._pruned(np.concatenate([states, lost]))
            finals.append(self._ended(states, place))
            going_on = self._lengths[states[:, _TOKEN]] > place
            states, budgets = states[going_on], budgets[going_on]
            tokens = states[:, _TOKEN]
            anything = self._channel.pieces[ANYTHING] * ~self._is_space[place, tokens]
            waiting[place + 1] += self._matched(states, place)
            waiting[place + 1].append(self._edited(states, budgets, place, anything))
            for size, pieces in enumerate(self._pieces[:, place, tokens], 1):
                waiting[place + size].append(self._edited(states, budgets, place, pieces))
        ended = np.concatenate(finals)
        most, spread = self._beam.suggestions, self._beam.spread
        return self._best(ended, ended[:, _COST], most, round(spread * STEPS))[0]

    def _pruned(self, states: States) -> tuple[States, NDArray[np.int32]]:
        hopes = states[:, _COST] + self._trie.cheapest[states[:, _NODE]]
        return self._best(states, hopes, self._beam.states, round(self._beam.width * STEPS))

    def _best(
        self, states: States, hopes: NDArray[np.int32], most: int, width: int
    ) -> tuple[States, NDArray[np.int32]]:
        """Each token's best states, one to a node, and what each may still spend."""
        tokens = states[:, _TOKEN].astype(np.int64)
        limits = self._limits.copy()
        np.minimum.at(limits, tokens, hopes + width)
        kept = np.flatnonzero(hopes <= limits[tokens])
        kept = kept[np.argsort(tokens[kept] << 16 | hopes[kept], kind="stable")]
        # The token as it stands must not crowd out a suggestion, nor an apostrophe a space.
        edits = states[kept, _EDITS:]
        elided = (self._channel.elides[edits // _PLACES] & (edits > 0)).any(1)
        nodes = 4 * states[kept, _NODE] + (states[kept, _COUNT] > 0) + 2 * elided
        first = np.unique(tokens[kept] << 32 | nodes, return_index=True)[1]
        kept = kept[np.sort(first)]
        kept = kept[np.arange(len(kept)) - np.searchsorted(tokens[kept], tokens[kept]) < most]
        return states[kept], limits[tokens[kept]] - hopes[kept]

    def _stepped(self, nodes: Nodes, symbols: Bytes) -> tuple[Nodes, NDArray[np.int32]]:
        """Between words, the word's cost is paid and the next starts at the root."""
        paid = np.zeros(len(nodes), np.int32)
        after = np.where(symbols == PADDING, nodes, self._trie.step(nodes, symbols))
        between = np.flatnonzero(symbols == BETWEEN_WORDS)
        paid[between] = self._trie.costs[nodes[between]]
        after[between] = ROOT * (paid[between] != NO_WORD)
        return after, paid

    def _matched(self, states: States, place: int) -> list[States]:
        tokens, nodes = states[:, _TOKEN], states[:, _NODE]
        wrong_case = np.where(
            self._in_capitals[tokens],
            self._is_small[place, tokens],
            self._is_capital[place, tokens] & (nodes != ROOT),
        )
        symbols = np.where(wrong_case, np.uint8(FOREIGN), self._symbols[place, tokens])
        matched = states.copy()
        matched[:, _NODE], paid = self._stepped(nodes, symbols)
        matched[:, _COST] += paid + self._separating[place, tokens]
        broken = states[self._is_hyphen[place, tokens] & (nodes != ROOT)]
        broken[:, _COST] += _KEPT_HYPHEN
        return [matched, broken]

    def _edited(
        self,
        states: States,
        budgets: NDArray[np.int32],
        place: int,
        pieces: NDArray[np.int32] | int,
    ) -> States:
        channel, trie = self._channel, self._trie
        usable = np.asarray(pieces * (states[:, _COUNT] < _MOST_EDITS), np.int32)
        if not usable.any():
            return states[:0]
        owners, edits = channel.within(usable, budgets)
        standing = np.where(states[:, _NODE] == ROOT, STARTING_WORDS, WITHIN_WORDS)
        standing[self._in_capitals[states[:, _TOKEN]]] = AMONG_CAPITALS
        nodes = states[owners, _NODE] * (channel.places[edits] & standing[owners] != 0)
        costs = channel.costs[edits]
        short = trie.levels[min(_SHORTEST_PART, len(trie.levels) - 1)]
        nodes[(edits == channel.joint) & (nodes < short)] = 0
        for symbols in channel.symbols:
            if (symbols[edits] == PADDING).all():
                break
            nodes, paid = self._stepped(nodes, symbols[edits])
            alive = np.flatnonzero(nodes)
            owners, edits, nodes = owners[alive], edits[alive], nodes[alive]
            costs = (costs + paid)[alive]
        hopes = trie.cheapest[states[:, _NODE]] + budgets
        fit = np.flatnonzero(costs + trie.cheapest[nodes] <= hopes[owners])
        edited = states[owners[fit]]
        edited[:, _NODE] = nodes[fit]
        edited[:, _COST] += costs[fit]
        edited[np.arange(len(fit)), _EDITS + edited[:, _COUNT]] = edits[fit] * _PLACES + place
        edited[:, _COUNT] += 1
        return edited

    def _ended(self, states: States, place: int) -> States:
        words = self._trie.costs[states[:, _NODE]]
        after = self._after[place, states[:, _TOKEN]]
        done = (words != NO_WORD) & (after < _NEVER) & (states[:, _COUNT] > 0)
        ended: States = states[done]
        ended[:, _COST] += (words + after)[done]
        return ended


def _edge_costs(token: str) -> list[int]:
    """Of keeping none, one and so on of the signs that a token starts with."""
    signs = next((n for n, sign in enumerate(token) if sign.isalnum() or sign == " "), 0)
    return list(accumulate((round(sign_cost(sign) * STEPS) for sign in token[:signs]), initial=0))


def _spelt_out(token: str, state: list[int], channel: Misreadings) -> Suggestion:
    edits, text, done = [], "", 0
    for packed in state[_EDITS : _EDITS + state[_COUNT]]:
        number, start = divmod(packed, _PLACES)
        if (printed := channel.printed[number]) != JOINT:
            read = token[start : start + len(channel.read[number])]
            edits.append(Edit(start, read, printed, float(channel.costs[number]) / STEPS))
            text += token[done:start] + printed
            done = start + len(read)
    return Suggestion(text + token[done:], tuple(edits))
