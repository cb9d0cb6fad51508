"""Fine-tunes a kraken model on a user's own transcribed pages or lines."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from foxing.api.train_recognizer import TrainingReport
from foxing.api.training_lines import read_training_lines
from foxing.errors import WrongCall, needs_extra, writing_to
from foxing.runtime.files import open_whole


def train_kraken(
    folders: Sequence[Path],
    out: Path,
    *,
    base: Path,
    steps: int = 400,
    hold_back: float = 0.1,
    seed: int = 0,
) -> TrainingReport:
    """Writes a model that Foxing's kraken engine, and kraken itself, can read with."""
    if out.suffix != ".safetensors":
        raise WrongCall(f"The model's name must end in .safetensors, which '{out.name}' does not.")
    if out.resolve() == base.resolve():
        raise WrongCall("--out would overwrite --base. Give it another name.")
    lines = read_training_lines(folders, hold_back, lambda text: print(text, file=sys.stderr))
    with needs_extra("kraken", "Training a kraken model"):
        import torch

        from foxing.recognize.kraken import tuning
        from foxing.recognize.kraken.convert import load_model

    try:
        model = load_model(base)
    except WrongCall as error:
        raise WrongCall(f"{base} cannot be used as a kraken recognition model: {error}") from error
    torch.manual_seed(seed)
    training, held = (
        [tuning.example_for(model, line.image, line.text) for line in part]
        for part in (lines.training, lines.held_back)
    )
    before = tuning.error_rate(model, held)
    new = tuning.add_characters(model, training)
    # Opened first, so that a wrong path is found before the minutes of training.
    with (
        writing_to(out),
        open_whole(out) as file,
        tqdm(total=steps, unit="step", disable=None) as bar,
    ):
        tuning.fine_tune(model, training, steps, seed, bar.update)
        file.write(tuning.serialized(model))
    sources = sorted({line.source for line in lines.held_back})
    after = tuning.error_rate(model, held)
    return TrainingReport(
        str(out), len(training), len(held), lines.unit, sources, before, after, new
    )
