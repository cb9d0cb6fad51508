"""Trains an entity model on the user's corpora."""

from pathlib import Path
from typing import Any

from foxing.api.paths import Paths, paths_of
from foxing.api.tagger_training import ModelKind, train_tagger
from foxing.document.formats.corpus import read_annotated
from foxing.extract.trained import folder
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.trainer import train

SYSTEMS = ("encoder", "crf", "blstm-crf", "blstm-cnn", "blstm-cnn-crf")
_KIND = ModelKind("entity", "tagged entities", SYSTEMS, folder.DESCRIPTION)


def train_entities(
    corpora: Paths,
    out: str | Path,
    *,
    dev: Paths = (),
    noise: str | Path | None = None,
    **recipe_options: Any,
) -> float:
    """Do what `foxing train entities` does. Returns the strict F1 on the development set."""
    out, recipe = Path(out), Recipe(**recipe_options)
    _KIND.check(recipe, out)
    texts, held = ({p: read_annotated(p) for p in paths_of(paths)} for paths in (corpora, dev))
    return train_tagger(_KIND, train, recipe, texts, held, noise, out)
