"""Trains a detector of event triggers on the user's corpora."""

import functools
from pathlib import Path
from typing import Any

from foxing.api.paths import Paths, paths_of
from foxing.api.tagger_training import ModelKind, train_tagger
from foxing.document.formats.corpus import read_events
from foxing.errors import WrongCall
from foxing.extract.events import folder
from foxing.extract.events.training.labels import as_mentions, types_of
from foxing.extract.events.training.trainer import SYSTEMS, train
from foxing.extract.training.recipe import Recipe
from foxing.v1.document_pb2 import Document

_KIND = ModelKind("event", "events", SYSTEMS, folder.DESCRIPTION)


def train_events(
    corpora: Paths,
    out: str | Path,
    *,
    dev: Paths = (),
    noise: str | Path | None = None,
    vectors: str | Path | None = None,
    **recipe_options: Any,
) -> float:
    """Do what `foxing train events` does. Returns the strict F1 on the development set."""
    out, recipe = Path(out), Recipe(**recipe_options)
    _KIND.check(recipe, out)
    if vectors and recipe.system != "cnn":
        raise WrongCall("--vectors is for --system cnn. An encoder brings its own.")
    annotated = _read(corpora), _read(dev)
    types = types_of([document for corpus in annotated[0].values() for document in corpus])
    texts, held = (
        {path: list(map(as_mentions, corpus)) for path, corpus in each.items()}
        for each in annotated
    )
    trainer = functools.partial(train, types=types, vectors=Path(vectors) if vectors else None)
    return train_tagger(_KIND, trainer, recipe, texts, held, noise, out)


def _read(paths: Paths) -> dict[Path, list[Document]]:
    return {path: [document for _, document in read_events(path)] for path in paths_of(paths)}
