"""Trains a tagger until its epochs or its minutes are spent, or it stops improving."""

import copy
import logging
import math
import random
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from foxing.document.tags import OUTSIDE
from foxing.extract.trained.spelling import Speller
from foxing.extract.training.network import Tagger
from foxing.extract.training.passages import UNSURE, Passage, Variation
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.validation import Validation
from foxing.extract.training.words import WordVectors

_BATCH = 16
_TAGGER_RATE, _ENCODER_RATE = 2.5e-3, 6e-5
_WARM_UP_STEPS = 40
# A small corpus has a few steps an epoch, and its first epochs show nothing.
_STEPS_BEFORE_PATIENCE = 200
# A frozen encoder's vectors of unvaried passages serve every epoch, if they fit in memory.
_KEPT_WORDS = 4_000_000

log = logging.getLogger(__name__)


class _Sample(NamedTuple):
    passage: Passage
    vectors: Tensor


class Learner(nn.Module):
    def __init__(self, words: WordVectors, tagger: Tagger, speller: Speller, tags: list[str]):
        super().__init__()
        self.words, self.tagger, self.speller, self.tags = words, tagger, speller, tags

    def encode(self, passages: Sequence[Passage]) -> list[_Sample]:
        """Passages of like length go together, because padding costs what pieces do."""
        self.words.train(self.training and not self.words.frozen)
        sizes = [sum(len(self.words.splitter.split(word)) for word in p.words) for p in passages]
        order = sorted(range(len(passages)), key=sizes.__getitem__)
        samples = {}
        for start in range(0, len(order), _BATCH // 2):
            group = order[start : start + _BATCH // 2]
            vectors = self.words.of([passages[at].words for at in group])
            vectors = vectors.half() if self.words.frozen else vectors
            for at, row in zip(group, vectors, strict=True):
                samples[at] = _Sample(passages[at], row[: len(passages[at].words)].clone())
        return [samples[at] for at in range(len(passages))]

    def forward(self, samples: Sequence[_Sample]) -> Tensor:
        vectors = pad_sequence([sample.vectors for sample in samples], True).float()
        spellings = [torch.tensor(self.speller(sample.passage.words)) for sample in samples]
        scores: Tensor = self.tagger(vectors, pad_sequence(spellings, True).to(vectors.device))
        return scores

    def loss(self, samples: Sequence[_Sample]) -> Tensor:
        scores = self(samples)
        rows = np.eye(len(self.tags), dtype=bool)
        choices = dict(zip(self.tags, rows, strict=True)) | {UNSURE: rows.any(0)}
        padded = [
            [*sample.passage.tags, *[OUTSIDE] * scores.shape[1]][: scores.shape[1]]
            for sample in samples
        ]
        allowed = torch.from_numpy(np.array([[choices[tag] for tag in tags] for tags in padded]))
        sources = torch.tensor([sample.passage.source for sample in samples])
        return self.tagger.loss(scores, allowed.to(scores.device), sources.to(scores.device))

    @torch.no_grad()
    def scores(self, samples: Sequence[_Sample]) -> list[NDArray[np.float32]]:
        groups = (samples[at : at + 4 * _BATCH] for at in range(0, len(samples), 4 * _BATCH))
        return [
            row[: len(sample.vectors)]
            for group in groups
            for sample, row in zip(group, self(group).cpu().numpy(), strict=True)
        ]


def fit(
    learner: Learner,
    passages: Sequence[Passage],
    validation: Validation,
    vary: Variation,
    recipe: Recipe,
    chance: random.Random,
    pace: float = 1,
) -> None:
    """Leaves the learner in its best state, with its readiness to tag set on the validation."""
    optimizer = _optimizer(learner)
    peaks = [pace * group["lr"] for group in optimizer.param_groups]
    batches, judge = _Batches(learner, passages, vary, chance), _Judge(learner, validation)
    steps_an_epoch = math.ceil(len(passages) / _BATCH)
    warm_up = min(_WARM_UP_STEPS, recipe.epochs * steps_an_epoch / 10)
    started, step, progress = time.monotonic(), 0, 0.0
    best, best_epoch, best_state = -1.0, 0, {}
    for epoch in range(1, recipe.epochs + 1):
        learner.train()
        for batch in batches.epoch():
            step += 1
            spent = (time.monotonic() - started) / 60 / (recipe.minutes or math.inf)
            progress = max(step / (recipe.epochs * steps_an_epoch + 1), spent)
            if progress >= 1:
                break
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min(step / warm_up, 1, (1 - progress) / 0.7)
            optimizer.zero_grad()
            learner.loss(batch).backward()
            nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
            optimizer.step()
        f1, lean = judge()
        log.info("Epoch %.1f: F1 %.3f on the development set.", step / steps_an_epoch, f1)
        if f1 >= best:
            best, best_epoch = f1, epoch if f1 > best or not f1 else best_epoch
            best_state = _learned_state(learner, lean)
        stalled = step >= _STEPS_BEFORE_PATIENCE and epoch - best_epoch >= recipe.patience
        if progress >= 1 or stalled:
            break
    learner.load_state_dict(best_state, strict=False)
    learner.eval()


def _optimizer(learner: Learner) -> torch.optim.Optimizer:
    groups = [{"params": list(learner.tagger.parameters()), "lr": _TAGGER_RATE}]
    if not learner.words.frozen:
        rate = _ENCODER_RATE if learner.words.encoder else 2 * _TAGGER_RATE
        rate = _TAGGER_RATE / 2 if learner.words.composer else rate
        groups.append({"params": list(learner.words.parameters()), "lr": rate})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _learned_state(learner: Learner, lean: float) -> dict[str, Tensor]:
    learning = {name: p.data for name, p in learner.named_parameters() if p.requires_grad}
    state = copy.deepcopy(learning)
    state["tagger.scores.bias"][0] -= lean
    return state


class _Batches:
    def __init__(
        self, learner: Learner, passages: Sequence[Passage], vary: Variation, chance: random.Random
    ) -> None:
        self._learner, self._passages, self._vary, self._chance = learner, passages, vary, chance
        words = sum(len(passage.words) for passage in passages)
        self._reusable = learner.words.frozen and words <= _KEPT_WORDS
        self._kept: dict[int, _Sample] = {}

    def epoch(self) -> Iterator[list[_Sample]]:
        order = self._chance.sample(range(len(self._passages)), len(self._passages))
        stride = 32 * _BATCH if self._learner.words.frozen else _BATCH
        for start in range(0, len(order), stride):
            samples = self._samples(order[start : start + stride])
            yield from (samples[at : at + _BATCH] for at in range(0, len(samples), _BATCH))

    def _samples(self, numbers: list[int]) -> list[_Sample]:
        varied = {n: self._vary.apply(self._passages[n], self._chance) for n in numbers}
        plain = {n for n in numbers if self._reusable and varied[n] == self._passages[n]}
        new = [n for n in numbers if n not in plain or n not in self._kept]
        encoded = dict(zip(new, self._learner.encode([varied[n] for n in new]), strict=True))
        self._kept |= {n: encoded[n] for n in plain.intersection(new)}
        return [encoded.get(n) or self._kept[n] for n in numbers]


class _Judge:
    def __init__(self, learner: Learner, validation: Validation) -> None:
        self._learner, self._validation = learner, validation
        self._samples: list[_Sample] = []

    @torch.no_grad()
    def __call__(self) -> tuple[float, float]:
        learner = self._learner.eval()
        if not self._samples or not learner.words.frozen:
            self._samples = learner.encode(self._validation.passages)
        transitions = learner.tagger.transitions().cpu().numpy()
        return self._validation.best_lean(learner.scores(self._samples), transitions, learner.tags)
