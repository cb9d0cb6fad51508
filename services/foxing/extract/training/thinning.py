"""Drops most units of an encoder's feed-forward blocks, which are two thirds of its cost."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from foxing.extract.training.passages import Passage
from foxing.extract.training.words import WordVectors

_KEPT_SHARE = 1 / 3
_DROPPED_AT_ONCE = 1 / 12


@torch.no_grad()
def thin(words: WordVectors, samples: Sequence[Passage]) -> None:
    """The units that stay are refitted to give, on the samples, what all of them gave."""
    words.eval()
    linears = [each for each in words.modules() if isinstance(each, nn.Linear)]
    for widening, narrowing in itertools.pairwise(linears):
        if widening.out_features <= widening.in_features:
            continue
        units = _inputs_of(narrowing, words, samples)
        means = units.mean(0)
        units -= means
        kept, refitted = _best_units(units.T @ units, narrowing.weight.T)
        narrowing.bias.add_(narrowing.weight @ means - means[kept] @ refitted)
        narrowing.weight.data = refitted.T.contiguous()
        widening.weight.data, widening.bias.data = widening.weight[kept], widening.bias[kept]


def _inputs_of(layer: nn.Module, words: WordVectors, samples: Sequence[Passage]) -> Tensor:
    seen: list[Tensor] = []
    with layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][0])):
        for passage in samples:
            words.of([passage.words])
    return torch.cat(seen)


def _best_units(covariance: Tensor, matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Those that the others can least stand in for, and their new rows of the matrix."""
    count = len(matrix)
    covariance.diagonal().add_(1e-3 * covariance.trace() / count)
    target, kept = covariance @ matrix, torch.arange(count, device=matrix.device)
    while True:
        inverse = covariance[kept][:, kept].inverse()
        refitted = inverse @ target[kept]
        if len(kept) <= count * _KEPT_SHARE:
            return kept, refitted
        loss = refitted.square().sum(1) / inverse.diagonal()
        kept = kept[loss.argsort()[int(count * _DROPPED_AT_ONCE) :]].sort().values
