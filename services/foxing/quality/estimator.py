"""Estimates a text's CER without a reference. docs/quality.md tells how."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.language.choice import language_for
from foxing.language.model import model_of
from foxing.language.network import Floats, Perceptron, exponential
from foxing.language.plain import PlainText
from foxing.language.stored import LANGUAGES, SHIPPED, read_arrays
from foxing.quality.calibration import EXISTING_OCR, Calibration, Curve
from foxing.quality.tokens import KNOWN_ENGINES, token_features
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item
from foxing.v1.quality_pb2 import Quality

NETWORK = SHIPPED / "estimator.npz"

# The first was fitted to development sets of real OCR. None has confidences, so the others are that
# curve with an allowance for the faults of layout that whole pages have.
_FROM_TEXT = Curve(floor=0, scale=1.37, spread=0.36)
_WITH_CONFIDENCES = Curve(floor=0.002, scale=1.37, spread=0.45)
_FROM_CONFIDENCES = Curve(floor=0.002, scale=1.37, spread=0.55)
# What the default engine's CER is expected to be on a page that another has read.
_REREAD_FLOOR, _REREAD_SHARE = 0.004, 0.35


class Estimate(NamedTuple):
    #: None if the text is empty, or cannot be judged; `quality.note` then says why.
    cer: float | None
    quality: Quality

    def put_on(self, item: Item) -> None:
        item.ClearField("estimated_cer")
        if self.cer is not None:
            item.estimated_cer = self.cer
        item.quality.CopyFrom(self.quality)


class TokenErrors(NamedTuple):
    #: Where each token starts in the printed text.
    starts: NDArray[np.intp]
    expected: Floats


class Estimator:
    def __init__(self, calibration: str | Path | None = None) -> None:
        self._curves = Calibration.read(Path(calibration)).curves if calibration else {}
        self._network = Perceptron.from_arrays(read_arrays(NETWORK))

    def __call__(self, document: Document, language: str = "", engine: str = "") -> Estimate:
        """`engine` is the one that has just read it, or empty for existing OCR."""
        text = document.text
        if not text.strip():
            return Estimate(None, Quality())
        plain = PlainText(text)
        language = language_for(plain.text, language)
        quality = Quality(language=language, source=engine or EXISTING_OCR)
        if language not in LANGUAGES:
            quality.note = _outside(language, engine in KNOWN_ENGINES)
            if engine not in KNOWN_ENGINES:
                return Estimate(None, quality)
        errors = self.token_errors(document, plain, language, engine).expected
        quality.characters = max(len(" ".join(plain.text.split())), 1)
        quality.apparent_cer = round(float(errors.sum()) / quality.characters, 6)
        curve = self._curves.get(curve_name(quality), shipped_curve(quality))
        cer = curve.cer(quality.apparent_cer)
        interval = curve.interval(quality.apparent_cer, quality.characters)
        quality.low, quality.high = (round(bound, 5) for bound in interval)
        if engine != "default":
            repaired = max((1 - _REREAD_SHARE) * cer - _REREAD_FLOOR, 0)
            quality.gain = round(repaired * quality.characters, 1)
        return Estimate(round(cer, 5), quality)

    def token_errors(
        self, document: Document, plain: PlainText, language: str, engine: str
    ) -> TokenErrors:
        engine = engine if engine in KNOWN_ENGINES else ""
        starts, expected = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
        for passage in token_features(document, plain, model_of(language), engine):
            starts.append(plain.printed_offsets(passage.starts))
            expected.append(exponential(self._network(passage.features)))
        return TokenErrors(np.concatenate(starts), np.concatenate(expected))


def shipped_curve(quality: Quality) -> Curve:
    if quality.language not in LANGUAGES:
        return _FROM_CONFIDENCES
    return _WITH_CONFIDENCES if quality.source in KNOWN_ENGINES else _FROM_TEXT


def curve_name(quality: Quality) -> str:
    """Estimates that rest on different evidence are calibrated apart."""
    return quality.source if quality.language in LANGUAGES else f"{quality.source}, other languages"


def _outside(language: str, has_confidences: bool) -> str:
    known = ", ".join(LANGUAGES)
    cause = (
        f"the language '{language}' is outside those that Foxing can judge ({known})"
        if language
        else f"the text is too short or garbled to tell its language, or is in none of {known}"
    )
    return f"{cause}, so this rests on the engine's confidences alone" if has_confidences else cause
