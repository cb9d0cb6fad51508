"""Trains the shipped network that expects each token's errors."""

from collections.abc import Iterable, Iterator

from foxing.language.model import model_of
from foxing.language.network import Floats, Perceptron, exponential
from foxing.language.plain import PlainText
from foxing.language.training.labels import Labels
from foxing.language.training.readings import Reading
from foxing.quality.tokens import token_features


def examples(readings: Iterable[Reading]) -> Iterator[tuple[Floats, Floats]]:
    """An engine's reading is shown with the language model, its confidences, and both."""
    for reading in readings:
        plain = PlainText(reading.document.text)
        labels = Labels(reading.reference, plain.text)
        model = model_of(reading.language)
        views = [(model, reading.engine)]
        if reading.engine:
            views += [(model, ""), (None, reading.engine)]
        for view in views:
            for features, starts in token_features(reading.document, plain, *view):
                yield features, labels.edits_from(starts)


def fit_estimator(found: Iterable[tuple[Floats, Floats]]) -> Perceptron:
    return Perceptron.fit(found, exponential, epochs=6, blur=1.5)
