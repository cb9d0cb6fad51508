"""Gives a model trained with noise the known word that an unknown one is most likely a wreck of."""

import math
import zlib
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from foxing.document.accents import unaccented
from foxing.document.channel import Channel

_SHORTEST, _LONGEST = 3, 24
_SAME_SHAPE = str.maketrans("l1jt!c0auvh5", "iiiiieoonnns")
# Only so many candidates are costed exactly. They are chosen by a rough cost for each edit.
_SHORTLIST, _EDIT_COST = 3, 4
# What it costs to take a word for a new one that was read right. A long one is less likely new.
_NEW_WORD, _NEW_LETTER = -1.0, 1.1
# The engine at hand is seldom the one whose confusions were counted.
_UNSEEN_EDITS = 4


class Known(msgspec.Struct):
    words: list[str]
    #: Minus the logarithm of each word's count in 100,000.
    costs: list[float]
    #: What was printed, what was read, and how likely that is.
    edits: list[tuple[str, str, float]]
    #: Little-endian 32-bit numbers: the sorted hashes of the words' keys, and each key's word.
    keys: bytes
    owners: bytes

    @classmethod
    def of(cls, rates: Mapping[str, float], chances: Mapping[tuple[str, str], float]) -> "Known":
        words = sorted(word for word in rates if word.isalpha() and len(word) <= _LONGEST)
        index = sorted((key, at) for at, word in enumerate(words) for key in _keys(word))
        keys, owners = np.array(index, "<u4").reshape(-1, 2).T
        costs = [round(-math.log(rates[word]), 1) for word in words]
        edits = [(*edit, chance) for edit, chance in chances.items()]
        return cls(words, costs, edits, keys.tobytes(), owners.tobytes())

    @classmethod
    def read(cls, path: Path) -> "Known":
        return msgspec.msgpack.decode(path.read_bytes(), type=cls)

    def write(self, path: Path) -> None:
        path.write_bytes(msgspec.msgpack.encode(self))


class Restorer:
    def __init__(self, known: Known) -> None:
        self.known = known
        self._costs = dict(zip(known.words, known.costs, strict=True))
        self._keys, self._owners = (np.frombuffer(b, "<u4") for b in (known.keys, known.owners))
        chances = {(printed, read): chance for printed, read, chance in known.edits}
        self._channel = Channel.from_chances(chances, _UNSEEN_EDITS)

    def __call__(self, word: str) -> str:
        if word in self._costs or word.isdigit() or not _SHORTEST <= len(word) <= _LONGEST:
            return word
        keys = np.array(list(_keys(word)), "<u4")
        bounds = (self._keys.searchsorted(keys, side).tolist() for side in ("left", "right"))
        near = {
            self.known.words[owner]
            for start, end in zip(*bounds, strict=True)
            if start < end
            for owner in self._owners[start:end].tolist()
        }
        rough = sorted(
            (_EDIT_COST * Levenshtein.distance(each, word) + self._costs[each], each)
            for each in near
        )
        exact = [(self._channel.cost(w, word) + self._costs[w], w) for _, w in rough[:_SHORTLIST]]
        return min([(_NEW_WORD + _NEW_LETTER * len(word), word), *exact])[1]


def _keys(word: str) -> set[int]:
    """Two words share one if they look alike, but for one letter of each."""
    outline = unaccented(word.lower()).replace("rn", "m").translate(_SAME_SHAPE)
    gaps = range(len(outline)) if len(outline) > _SHORTEST else ()
    forms = [outline, *(outline[:at] + outline[at + 1 :] for at in gaps)]
    return {zlib.crc32(form.encode()) for form in forms}
