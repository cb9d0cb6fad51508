"""Drops an encoder's least useful attention heads and feed-forward units."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from foxing.extract.training.passages import Passage
from foxing.extract.training.words import WordVectors

# For the time that it saves, each of the two cuts changes the encoder's output about as much.
_KEPT_UNITS, _KEPT_HEADS = 1 / 3, 2 / 3
_DROPPED_AT_ONCE = 1 / 12
# Their attention takes any number of heads, in four matrices before the feed-forward block.
_LIKE_BERT = ("bert", "distilbert", "roberta", "xlm-roberta")


@torch.no_grad()
def thin(words: WordVectors, samples: Sequence[Passage]) -> None:
    """What stays is refitted to give, on the samples, what the whole gave."""

    def cut(makers: list[nn.Linear], taker: nn.Linear, group: int, share: float) -> None:
        units = _inputs_of(taker, words, samples)
        means = units.mean(0)
        units -= means
        kept, refitted = _best_units(units.T @ units, taker.weight.T, group, share)
        taker.bias.add_(taker.weight @ means - means[kept] @ refitted)
        taker.weight.data = refitted.T.contiguous()
        for maker in makers:
            maker.weight.data, maker.bias.data = maker.weight[kept], maker.bias[kept]

    if not words.eval().encoder:
        return
    config = words.encoder.config
    linears = [each for each in words.encoder.modules() if isinstance(each, nn.Linear)]
    for at, widening in enumerate(linears[:-1]):
        if widening.out_features > widening.in_features:
            if config.model_type in _LIKE_BERT:
                head = config.hidden_size // config.num_attention_heads
                cut(linears[at - 4 : at - 1], linears[at - 1], head, _KEPT_HEADS)
            cut([widening], linears[at + 1], 1, _KEPT_UNITS)


def _inputs_of(layer: nn.Module, words: WordVectors, samples: Sequence[Passage]) -> Tensor:
    seen: list[Tensor] = []
    with layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][0])):
        for passage in samples:
            words.of([passage.words])
    return torch.cat(seen)


def _best_units(
    covariance: Tensor, matrix: Tensor, group: int, share: float
) -> tuple[Tensor, Tensor]:
    """Those groups of units that the others can least stand in for, and their new rows."""
    count = len(matrix) // group
    covariance.diagonal().add_(1e-3 * covariance.trace() / len(matrix))
    target = covariance @ matrix
    groups = torch.arange(len(matrix), device=matrix.device).reshape(count, group)
    while True:
        kept, left = groups.flatten(), len(groups)
        inverse = covariance[kept][:, kept].inverse()
        refitted = inverse @ target[kept]
        if left <= max(count * share, 1):
            return kept, refitted
        blocks = inverse.reshape(left, group, left, group).diagonal(0, 0, 2).permute(2, 0, 1)
        rows = refitted.reshape(left, group, -1)
        loss = (rows * (blocks.inverse() @ rows)).sum((1, 2))
        groups = groups[loss.argsort()[max(int(count * _DROPPED_AT_ONCE), 1) :].sort().values]
