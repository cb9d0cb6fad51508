"""Trains the shipped network that weighs proposals."""

from collections.abc import Iterable, Iterator

import numpy as np

from foxing.correct.channel.evidence import weigh
from foxing.correct.channel.proposals import Proposer
from foxing.language.misreadings import Chances
from foxing.language.model import model_of
from foxing.language.network import Floats, Perceptron, logistic
from foxing.language.passage import passages
from foxing.language.plain import PlainText
from foxing.language.training.labels import Labels
from foxing.language.training.readings import Reading


def examples(readings: Iterable[Reading], chances: Chances) -> Iterator[tuple[Floats, Floats]]:
    """Each passage's features, and how much good each proposal does."""
    proposers: dict[str, Proposer] = {}
    for reading in readings:
        model = model_of(reading.language)
        assert model
        if reading.language not in proposers:
            proposers[reading.language] = Proposer(model, chances)
        text = PlainText(reading.document.text).text
        labels = Labels(reading.reference, text)
        for passage in passages(text, model):
            if proposals := proposers[reading.language](passage):
                evidence = weigh(passage, proposals, model)
                benefits = [
                    labels.benefit(passage.starts[first], passage.ends[last], replacement)
                    for first, last, _, replacement, _ in evidence.proposals
                ]
                yield evidence.features, np.array(benefits, np.float32)


def fit_weigher(found: Iterable[tuple[Floats, Floats]]) -> Perceptron:
    return Perceptron.fit(found, logistic)
