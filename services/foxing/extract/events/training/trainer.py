"""Trains either system, and writes the model's folder."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from foxing.errors import needs_extra
from foxing.extract.events import folder
from foxing.extract.training import trainer
from foxing.extract.training.passages import Passage, Variation
from foxing.extract.training.recipe import Recipe

SYSTEMS = ("encoder", "cnn")


def train(
    recipe: Recipe,
    training: Sequence[Passage],
    development: Sequence[Passage],
    vary: Variation,
    out: Path,
    *,
    types: list[str],
    vectors: Path | None = None,
) -> float:
    """Returns the strict F1 of the written model's tags on the development set."""
    described = folder.Description(format=folder.FORMAT, system=recipe.system, types=types)
    if recipe.system == "cnn":
        with needs_extra("train", "Training an event model"):
            from foxing.extract.events.training.fit import train_cnn
        f1 = train_cnn(recipe, training, development, vary, out, described, vectors)
    else:
        f1 = trainer.train(recipe, training, development, vary, out)
    (out / folder.DESCRIPTION).write_bytes(msgspec.json.encode(described))
    return f1
