"""Trains the CNN, and writes its files."""

import copy
import logging
import math
import random
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from foxing.document.tags import OUTSIDE
from foxing.extract.events import folder
from foxing.extract.events.cnn import PADDING, REACH, UNKNOWN, WORDS_AT_ONCE, CnnTagger, Vocabulary
from foxing.extract.events.training.network import WindowCnn
from foxing.extract.events.training.vectors import first_vectors
from foxing.extract.trained.viterbi import forbidden_moves
from foxing.extract.training.passages import Passage, Variation, tag_set
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.validation import Validation

# About the paper's 256 words.
_BATCH_PASSAGES = 5
_RATE, _VECTOR_RATE = 1e-3, 1e-2
# So that the vector for unknown words learns something.
_FORGOTTEN_SHARE = 0.03
# In news, nearly all passages have no tag. An epoch takes so many of them for each that has one.
_EMPTY_FOR_EACH_TAGGED = 3
_NO_TARGET = -100

log = logging.getLogger(__name__)


class _Learner(nn.Module):
    def __init__(self, described: folder.Description, vectors: Tensor) -> None:
        super().__init__()
        self.table = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=True)
        self.network = WindowCnn(vectors.shape[1], len(described.tags))
        self._vocabulary, self._tags = Vocabulary(described.words), described.tags

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        rows = [torch.from_numpy(self._vocabulary(passage.words)) for passage in passages]
        numbers = pad_sequence(rows, True, PADDING)
        if self.training:
            numbers[torch.rand(numbers.shape) < _FORGOTTEN_SHARE] = UNKNOWN
        scores: Tensor = self.network(self.table(numbers))
        return scores

    def loss(self, passages: Sequence[Passage]) -> Tensor:
        rows = [torch.tensor(list(map(self._tags.index, each.tags))) for each in passages]
        targets = pad_sequence(rows, True, _NO_TARGET)
        return nn.functional.cross_entropy(self(passages).flatten(0, 1), targets.flatten())

    @torch.no_grad()
    def judge(self, validation: Validation) -> tuple[float, float]:
        """Its F1, and the lean away from O that gives it."""
        self.eval()
        scores = [
            row[: len(passage.words)]
            for batch in _batches(validation.passages)
            for passage, row in zip(batch, self(batch).numpy(), strict=True)
        ]
        return validation.best_lean(scores, forbidden_moves(self._tags), self._tags)


def train_cnn(
    recipe: Recipe,
    training: Sequence[Passage],
    development: Sequence[Passage],
    vary: Variation,
    out: Path,
    described: folder.Description,
    vectors: Path | None,
) -> float:
    """Fills in the description. Returns the written model's strict F1 on the development set."""
    torch.manual_seed(recipe.seed)
    described.words, table = first_vectors(training, vectors)
    described.tags = tag_set(training)
    learner, validation = _Learner(described, table), Validation(development)
    _fit(learner, training, validation, vary, recipe)
    _write(learner, out)
    tagger = CnnTagger(out, described)
    return validation.f1([[tag for tag, _ in tagger.tag(each.words)] for each in development])


def _fit(
    learner: _Learner,
    training: Sequence[Passage],
    validation: Validation,
    vary: Variation,
    recipe: Recipe,
) -> None:
    chance = random.Random(recipe.seed)
    optimizers = (
        torch.optim.Adam(learner.network.parameters(), _RATE, fused=True),
        torch.optim.SparseAdam(learner.table.parameters(), _VECTOR_RATE),
    )
    deadline = time.monotonic() + 60 * (recipe.minutes or math.inf)
    best, best_epoch, best_state = -1.0, 0, {}
    for epoch in range(1, recipe.epochs + 1):
        learner.train()
        varied = [vary.apply(passage, chance) for passage in _drawn(training, chance)]
        for batch in _batches(varied):
            learner.zero_grad()
            learner.loss(batch).backward()
            for optimizer in optimizers:
                optimizer.step()
            if time.monotonic() > deadline:
                break
        f1, lean = learner.judge(validation)
        log.info("Epoch %d: F1 %.3f on the development set.", epoch, f1)
        if f1 > best or not best:
            best, best_epoch, best_state = f1, epoch, copy.deepcopy(learner.state_dict())
            best_state["network.scores.bias"][0] -= lean
        if epoch - best_epoch >= recipe.patience or time.monotonic() > deadline:
            break
    learner.load_state_dict(best_state)


def _drawn(passages: Sequence[Passage], chance: random.Random) -> list[Passage]:
    tagged = [each for each in passages if set(each.tags) != {OUTSIDE}]
    empty = [each for each in passages if set(each.tags) == {OUTSIDE}]
    drawn = tagged + chance.sample(empty, min(len(empty), _EMPTY_FOR_EACH_TAGGED * len(tagged)))
    return chance.sample(drawn, len(drawn))


def _batches(passages: Sequence[Passage]) -> Iterator[Sequence[Passage]]:
    return (passages[at : at + _BATCH_PASSAGES] for at in range(0, len(passages), _BATCH_PASSAGES))


def _write(learner: _Learner, out: Path) -> None:
    vectors = learner.table.weight.detach()
    np.save(out / folder.VECTORS, vectors.numpy().astype(np.float16))
    network = nn.Sequential(learner.network, nn.Softmax(-1)).eval()
    example = torch.zeros(1, WORDS_AT_ONCE + 2 * REACH, vectors.shape[1])
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(network, (example,), out / folder.NETWORK, opset_version=17, dynamo=False)
