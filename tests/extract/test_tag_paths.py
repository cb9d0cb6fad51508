import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from foxing.extract.trained.viterbi import best_path, forbidden_moves, tag_chances

TAGS = ["O", "B-LOC", "I-LOC"]


@given(st.integers(1, 5), st.integers(0, 999))
def test_the_best_path_and_the_chances_are_those_of_trying_every_path(words, seed):
    chance = np.random.default_rng(seed)
    scores = chance.normal(0, 4, (words, 3)).astype(np.float32)
    moves = chance.normal(0, 2, (3, 3)).astype(np.float32) + forbidden_moves(TAGS)
    totals = {
        path: float(scores[range(words), path].sum() + moves[(0, *path[:-1]), path].sum())
        for path in itertools.product(range(3), repeat=words)
    }
    expected = np.zeros((words, 3))
    for path, total in totals.items():
        expected[range(words), path] += np.exp(total)
    assert tuple(best_path(scores, moves)) == max(totals, key=totals.get)
    assert np.allclose(tag_chances(scores, moves), expected / expected[0].sum(), atol=1e-4)
