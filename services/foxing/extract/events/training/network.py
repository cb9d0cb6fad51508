"""Boros et al.'s CNN: word and position vectors, three convolutions, and a maximum over each."""

import functools

import torch
from torch import Tensor, nn

from foxing.extract.events.cnn import REACH

_POSITION_SIZE, _WIDTHS, _MAPS, _DROPOUT = 50, (1, 2, 3), 300, 0.5


class WindowCnn(nn.Module):
    """A convolution is linear, so its words' share is worked out once for the whole text and its
    positions' share once for the window. That is exact, and spares thirty parts in 31.
    """

    def __init__(self, word_size: int, tags: int) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.empty(1, _POSITION_SIZE, 2 * REACH + 1).uniform_(-1, 1))
        self.filters = nn.ModuleList(
            nn.Conv1d(word_size + _POSITION_SIZE, _MAPS, width) for width in _WIDTHS
        )
        for each in self.filters.parameters():
            if each.dim() > 1:
                nn.init.orthogonal_(each)
        self.dropout = nn.Dropout(_DROPOUT)
        self.scores = nn.Linear(len(_WIDTHS) * _MAPS, tags)

    def forward(self, vectors: Tensor) -> Tensor:
        """[runs, REACH + words + REACH, size] to [runs, words, tags]."""
        pooled = [self._pooled(each, vectors.transpose(1, 2)) for each in self.filters]
        scores: Tensor = self.scores(self.dropout(torch.cat(pooled, -1).relu()))
        return scores

    def _pooled(self, filters: nn.Module, vectors: Tensor) -> Tensor:
        assert isinstance(filters, nn.Conv1d)
        for_words, for_positions = filters.weight.split([vectors.shape[1], _POSITION_SIZE], 1)
        words = nn.functional.conv1d(vectors, for_words).transpose(1, 2).contiguous()
        places = nn.functional.conv1d(self.positions, for_positions, filters.bias)[0].T
        count = vectors.shape[2] - 2 * REACH
        shifted = (words[:, at : at + count] + place for at, place in enumerate(places))
        highest: Tensor = functools.reduce(torch.maximum, shifted)
        return highest
