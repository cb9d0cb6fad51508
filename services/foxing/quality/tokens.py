"""How many character errors to expect in each token of a text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.model import LanguageModel, Trait
from foxing.language.network import Floats
from foxing.language.passage import Passage, passages
from foxing.language.plain import PlainText
from foxing.language.shapes import Shape
from foxing.v1.document_pb2 import Document, Line, Word

#: The engines whose confidences the network has learnt to read.
KNOWN_ENGINES = ("default", "tesseract")


class TokenFeatures(NamedTuple):
    features: Floats
    #: Where each token starts in the plain text.
    starts: NDArray[np.intp]


def token_features(
    document: Document, plain: PlainText, model: LanguageModel | None, engine: str
) -> Iterator[TokenFeatures]:
    """For each passage. `engine` is one of the known ones, or empty to go by the text alone."""
    doubts = _doubts(document) if engine else None
    for passage in passages(plain.text, model):
        blocks = [_of_text(passage), _of_doubts(passage, plain, doubts, engine)]
        yield TokenFeatures(np.hstack(blocks).astype(np.float32), passage.starts)


def _of_text(passage: Passage) -> Floats:
    scored, model, count = passage.scored, passage.model, len(passage.tokens)
    fits = np.zeros(count + 1, np.float32)
    if model:
        fits[1:-1] = model.fit(scored.lasts[:-1], scored.firsts[1:])
    measures = scored.measures()
    telling = [Shape.LENGTH, Shape.CAPITALISED, Shape.STOPS, len(Shape) + Trait.LEXICON_COST]
    neighbours = np.pad(measures[:, telling], ((1, 1), (0, 0)))
    columns = [
        fits[:-1],
        fits[1:],
        np.full(count, fits.sum() / (count + 20)),
        (case_costs := scored.case_costs(passage.starts_sentence)),
        np.full(count, case_costs.sum() / (count + 20)),
        np.full(count, np.minimum(scored.traits[:, Trait.COST_PER_LETTER], 6).mean()),
        np.log1p(passage.repeats(passage.tokens)),
        passage.starts_sentence,
        passage.follows_title,
        np.full(count, np.log(min(count, 1000))),
        np.full(count, model is not None),
        np.full(count, model is not None and model.language == "de"),
    ]
    blocks = [np.transpose(columns), measures, neighbours[:-2], neighbours[2:]]
    return np.hstack([*blocks, passage.surroundings()])


def _doubts(document: Document) -> Floats:
    """1 less the confidence, for each character of the printed text and one more."""
    doubts = np.zeros(len(document.text) + 1, np.float32)
    for region in document.regions:
        for line in region.lines:
            parts: list[Line | Word] = [line, *line.words]
            for part in parts:
                if part.HasField("confidence"):
                    doubts[part.start : part.end] = 1 - part.confidence
    return np.clip(np.nan_to_num(doubts), 0, 1)


def _of_doubts(passage: Passage, plain: PlainText, doubts: Floats | None, engine: str) -> Floats:
    """Each engine has columns of its own, as their confidences mean different things."""
    columns = np.zeros((len(passage.tokens), len(KNOWN_ENGINES), 6), np.float32)
    if doubts is not None:
        own = np.maximum(
            doubts[plain.printed_offsets(passage.starts)],
            doubts[plain.printed_offsets(passage.ends - 1)],
        )
        near = np.convolve(own, np.ones(7) / 7)[3:-3]
        whole, ones = np.full(len(own), own.mean()), np.ones(len(own))
        values = [ones, own, np.sqrt(own), np.log(own + 0.003) / 5, np.sqrt(near), np.sqrt(whole)]
        columns[:, KNOWN_ENGINES.index(engine)] = np.transpose(values)
    return columns.reshape(len(columns), -1)
