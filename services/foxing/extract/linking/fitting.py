"""Fits the ranker to linked corpora, by maximum likelihood, so that its chances are calibrated."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from foxing.extract.linking.evidence import FEATURES, Floats
from foxing.extract.linking.held_out import Without, holds
from foxing.extract.linking.linker import Linker
from foxing.extract.linking.ranker import UNFITTED, Ranker
from foxing.v1.document_pb2 import Document

_UNITS = 16
_STEPS = 300
_RATE = 0.03
# Gaussian priors, around the unfitted ranker: a small corpus moves it little.
_WEIGHT_PRECISION = 5.0
_HIDDEN_PRECISION = 10.0


class Example(NamedTuple):
    features: Floats
    #: The right row, or the number of rows where no candidate is right.
    answer: int


def examples(linker: Linker, corpus: Sequence[Document]) -> Iterator[list[Example]]:
    """For each document, its mentions that have a gold link and candidates."""
    held = holds(linker.base, corpus)
    for document in corpus:
        knowledge = Without(linker.base, document) if held else linker.base
        questions, _ = linker.questions(document, knowledge)
        found = []
        for at, asked in questions.items():
            if links := document.entities[at].links:
                ids = [*(candidate.entry.id for candidate in asked.candidates), links[0].id]
                found.append(Example(asked.features, ids.index(links[0].id)))
        yield found


def fit(training: Sequence[Example], seed: int = 0) -> Ranker:
    features = np.concatenate([example.features for example in training]).astype(np.float32)
    sizes = np.array([len(example.features) for example in training])
    starts = np.cumsum(sizes) - sizes
    answers = np.array([example.answer for example in training])
    right = np.zeros(len(features), np.float32)
    right[(starts + answers)[answers < sizes]] = 1

    start = np.random.default_rng(seed).normal(0, 0.1, (len(FEATURES), _UNITS))
    values = [each.astype(np.float32) for each in (UNFITTED.weights, start, np.zeros(_UNITS))]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    for step in range(1, _STEPS + 1):
        weights, hidden, output = values
        units = np.tanh(features @ hidden)
        odds = np.exp(np.clip(features @ weights + units @ output, -40, 40))
        excess = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes) - right
        gradients = (
            excess @ features + _WEIGHT_PRECISION * (weights - UNFITTED.weights),
            features.T @ (np.outer(excess, output) * (1 - units**2)) + _HIDDEN_PRECISION * hidden,
            excess @ units + _WEIGHT_PRECISION * output,
        )
        # Adam, at a rate that falls to nothing.
        rate = 2 * _RATE * (1 - step / _STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for value, mean, square, gradient in zip(values, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= rate * mean / (np.sqrt(square) + 1e-8)
    return Ranker(*(value.astype(float) for value in values))


def accuracy(ranker: Ranker, tests: Sequence[Example]) -> float:
    return sum(int(ranker.chances(rows).argmax()) == answer for rows, answer in tests) / len(tests)
