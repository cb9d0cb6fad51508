"""The ways in which a stretch of a network's frames can be read, and how likely each is."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The chance of each class in each frame. Class 0 is CTC's blank.
Frames = NDArray[np.float32]

# A frame less sure than this has rivals, of which the faintest that counts has the second chance.
_SURE, _FAINTEST_RIVAL = 0.96, 0.005
_BEAM = 16
#: No network is believed when it rules a class out altogether.
_LEAST_CHANCE = 1e-5


class Candidate(NamedTuple):
    classes: tuple[int, ...]
    #: The frame at which each class starts.
    starts: tuple[int, ...]
    chance: float


def doubtful_words(frames: Frames, space: int) -> Iterator[tuple[range, list[Candidate]]]:
    """The stretches between sure spaces that can be read in several ways, the likeliest first."""
    path = frames.argmax(axis=1)
    peaks = frames[np.arange(len(path)), path]
    # Doubt between a class and the blank beside it is mostly about where it stands, not what it is.
    unsure = np.flatnonzero(peaks < _SURE)
    rows, classes = np.nonzero(frames[unsure] > _FAINTEST_RIVAL)
    rows = unsure[rows]
    sure_class = np.concatenate([[0], np.where(peaks >= _SURE, path, 0), [0]])
    before, after = classes == sure_class[rows], classes == sure_class[rows + 2]
    doubted = np.zeros(len(path), bool)
    doubted[rows[(classes > 0) & (before == after)]] = True
    rows, classes = rows[doubted[rows]], classes[doubted[rows]]
    rivals: dict[int, list[tuple[int, float]]] = {}
    for row, rival, chance in zip(
        rows.tolist(), classes.tolist(), frames[rows, classes].tolist(), strict=True
    ):
        rivals.setdefault(row, []).append((rival, chance))
    edges = [-1, *np.flatnonzero((path == space) & (peaks > 0.9)).tolist(), len(path)]
    telling = doubted | (np.diff(np.where(doubted, -1, path), prepend=-1) != 0)
    matters, best = telling.tolist(), path.tolist()
    for first, last in itertools.pairwise(edges):
        span = range(first + 1, last)
        if not rivals.keys().isdisjoint(span):
            options = ((row, rivals.get(row) or [(best[row], 1.0)]) for row in span if matters[row])
            if len(candidates := _beam(options)) > 1:
                yield span, candidates


def _beam(options: Iterator[tuple[int, list[tuple[int, float]]]]) -> list[Candidate]:
    """Sums the paths that spell the same, keeping the frames of the first found, the likeliest."""
    # By the classes so far and the last frame's class.
    beam: dict[tuple[tuple[int, ...], int], tuple[float, tuple[int, ...]]] = {((), 0): (1.0, ())}
    for frame, rivals in options:
        grown: dict[tuple[tuple[int, ...], int], tuple[float, tuple[int, ...]]] = {}
        for (classes, last), (chance, starts) in beam.items():
            for rival, share in rivals:
                if rival and rival != last:
                    key, at = ((*classes, rival), rival), (*starts, frame)
                else:
                    key, at = (classes, rival), starts
                other = grown.get(key)
                grown[key] = (
                    (other[0] + chance * share, other[1]) if other else (chance * share, at)
                )
        beam = grown
        if len(rivals) > 1:
            ranked = sorted(grown.items(), key=lambda entry: -entry[1][0])[:_BEAM]
            top = ranked[0][1][0]
            beam = {key: (chance / top, at) for key, (chance, at) in ranked if chance > top / 200}
    merged: dict[tuple[int, ...], Candidate] = {}
    for (classes, _), (chance, starts) in beam.items():
        first = merged.get(classes, Candidate(classes, starts, 0))
        merged[classes] = first._replace(chance=first.chance + chance)
    return sorted(merged.values(), key=lambda candidate: -candidate.chance)


def log_likelihoods(frames: Frames, readings: Sequence[Sequence[int]]) -> NDArray[np.float64]:
    """CTC's forward sum over every way to spread each reading over the frames."""
    lengths = np.array([len(reading) for reading in readings])
    states = np.zeros((len(readings), 2 * lengths.max() + 1), np.intp)
    for row, reading in zip(states, readings, strict=True):
        row[1 : 2 * len(reading) : 2] = reading
    may_skip = states != np.pad(states, ((0, 0), (2, 0)))[:, :-2]
    # Two columns of padding stand for the states before the first.
    sums = np.zeros((len(readings), states.shape[1] + 2))
    sums[:, 2] = 1
    for chances in frames[:, states] + _LEAST_CHANCE:
        sums[:, 2:] = (sums[:, 2:] + sums[:, 1:-1] + sums[:, :-2] * may_skip) * chances
    rows = np.arange(len(readings))
    return np.asarray(np.log(sums[rows, 2 * lengths + 2] + sums[rows, 2 * lengths + 1] + 1e-80))
