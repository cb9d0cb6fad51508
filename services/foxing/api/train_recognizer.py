"""Adapts the default engine's reader to a user's own transcribed pages or lines."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from foxing.api.training_lines import read_training_lines
from foxing.errors import WrongCall, needs_extra, writing_to
from foxing.language.spelling import Spelling
from foxing.recognize.default.alphabet import characters
from foxing.recognize.default.decoding import decode_page
from foxing.recognize.default.reader import READER, Reader
from foxing.recognize.training.samples import Sample, as_strip, prepare
from foxing.runtime.files import open_whole

_LINES_A_PAGE = 50


@dataclass(frozen=True)
class TrainingReport:
    model: str
    training_lines: int
    held_back_lines: int
    #: "folders", "pages" or "lines", and the names of those that were held back.
    held_back_unit: str
    held_back: list[str]
    #: On the held-back lines, as fractions, with long s, ligatures and hyphens folded.
    cer_before: float
    cer_after: float
    new_characters: list[str]


def train_recognizer(
    folders: Sequence[Path],
    out: Path,
    *,
    base: Path | None = None,
    steps: int = 400,
    hold_back: float = 0.1,
    seed: int = 0,
) -> TrainingReport:
    """Writes a model for `foxing run --model`. It starts from `base`, or the shipped reader."""
    with needs_extra("train", "Training a recognizer"):
        from foxing.recognize.training.adapt import adapt_reader
    if out.suffix != ".onnx":
        raise WrongCall(f"The model's name must end in .onnx, which '{out.name}' does not.")
    lines = read_training_lines(folders, hold_back, lambda text: print(text, file=sys.stderr))
    training, held = ([prepare(*line) for line in part] for part in lines[:2])
    before = error_rate(base or READER, held)
    # Opened first, so that a wrong path is found before the minutes of training.
    with (
        writing_to(out),
        open_whole(out) as file,
        tqdm(total=steps, unit="step", disable=None) as bar,
    ):
        model, new = adapt_reader(base or READER, training, steps, seed, bar.update)
        file.write(model)
    sources = sorted({sample.source for sample in held})
    after = error_rate(out, held)
    return TrainingReport(
        str(out), len(training), len(held), lines.unit, sources, before, after, new
    )


def error_rate(model: Path, samples: Sequence[Sample]) -> float:
    """Of the lines as the engine reads them, spelling included, but with no second reading."""
    reader, spelling, edits = Reader(model), Spelling(), 0
    for start in range(0, len(samples), _LINES_A_PAGE):
        page = samples[start : start + _LINES_A_PAGE]
        frames = list(reader.chances([as_strip(sample) for sample in page]))
        for sample, read in zip(page, decode_page(frames, reader.alphabet, spelling), strict=True):
            edits += Levenshtein.distance(characters(sample.text), characters(read.text.strip()))
    return edits / sum(len(characters(sample.text)) for sample in samples)
