"""Trains any of the systems, and writes the model's folder."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from foxing.errors import needs_extra
from foxing.extract.language import script_shares
from foxing.extract.trained import folder
from foxing.extract.trained.extractor import load_tagger
from foxing.extract.training.passages import UNSURE, Passage, Variation, tag_set
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.validation import Validation

if TYPE_CHECKING:
    from foxing.extract.training.fit import Learner

_SHRINKING_PASSAGES = 400
_LEAST_SCRIPT_SHARE = 0.01
# At the full learning rate a model would forget what the noise taught it.
_PLAIN_PACE = 0.28
_CRF_ITERATIONS_AN_EPOCH = 10


def train(
    recipe: Recipe,
    training: Sequence[Passage],
    development: Sequence[Passage],
    vary: Variation,
    out: Path,
) -> float:
    """Returns the strict F1 of the written model on the development set."""
    chance = random.Random(recipe.seed)
    described = describe(recipe, training)
    if recipe.system == "crf":
        _train_crf([vary.apply(passage, chance) for passage in training], recipe, out)
        return finish(described, development, out)
    with needs_extra("train", "Training an entity model"):
        from foxing.extract.training.fit import fit
        from foxing.extract.training.systems import new_learner
        from foxing.extract.training.thinning import thin

    learner, described.characters = new_learner(recipe, training, vary)
    drawn = chance.choices(training, k=_SHRINKING_PASSAGES if recipe.shrink else 0)
    if samples := [vary.apply(passage, chance) for passage in drawn]:
        thin(learner.words, samples)
    # The epoch is chosen for text with errors and without.
    varied = [vary.apply(passage, chance) for passage in development] if vary.chances else []
    fit(learner, training, Validation([*development, *varied]), vary, recipe, chance)
    if recipe.plain_epochs:
        plain, rest = Variation(vary.reword), replace(recipe, epochs=recipe.plain_epochs)
        fit(learner, training, Validation(development), plain, rest, chance, _PLAIN_PACE)
    _write_learner(learner, described, samples, out)
    return finish(described, development, out)


def describe(recipe: Recipe, training: Sequence[Passage]) -> folder.Description:
    shares = script_shares("".join(word for passage in training for word in passage.words))
    scripts = [script for script, share in shares.items() if share >= _LEAST_SCRIPT_SHARE]
    return folder.Description(
        format=folder.FORMAT, system=recipe.system, tags=tag_set(training), scripts=scripts
    )


def _write_learner(
    learner: "Learner", described: folder.Description, samples: list[Passage], out: Path
) -> None:
    from foxing.extract.training.export import write_network

    write_network(learner, out, samples)
    splitter = learner.words.splitter
    described.opening, described.closing = splitter.opening, splitter.closing
    described.restores = bool(splitter.restorer)
    described.transitions = learner.tagger.transitions().tolist()


def finish(described: folder.Description, development: Sequence[Passage], out: Path) -> float:
    (out / folder.DESCRIPTION).write_bytes(msgspec.json.encode(described))
    tagger = load_tagger(out, described)
    found = [[tag for tag, _ in tagger(passage.words)] for passage in development]
    return Validation(development).f1(found)


def _train_crf(passages: Sequence[Passage], recipe: Recipe, out: Path) -> None:
    with needs_extra("train", "The feature CRF"):
        import pycrfsuite

    from foxing.extract.trained.crf import features

    iterations = recipe.epochs * _CRF_ITERATIONS_AN_EPOCH
    trainer = pycrfsuite.Trainer(
        "lbfgs", {"c1": 0.05, "c2": 0.05, "max_iterations": iterations}, False
    )
    for passage in passages:
        if UNSURE not in passage.tags:
            trainer.append(features(passage.words), passage.tags)
    trainer.train(str(out / folder.CRF))
