"""One tagger with options: word vectors and characters in, a BiLSTM, and a score for each tag.

Hamdi's three networks learn their word vectors. The encoder system takes them from a transformer.
"""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from foxing.extract.trained.spelling import PADDING, SHAPES
from foxing.extract.trained.viterbi import FORBIDDEN, forbidden_moves

_SHAPE_SIZE = 16


class Shape(NamedTuple):
    characters: Literal["cnn", "lstm"]
    crf: bool
    word_size: int
    hidden_size: int
    layers: int
    dropout: float
    letter_size: int = 24
    spelling_size: int = 80


class Tagger(nn.Module):
    def __init__(
        self, shape: Shape, vector_size: int, characters: int, tags: list[str], sources: int
    ) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Sequential(nn.Linear(vector_size, shape.word_size), nn.GELU())
        self.letters = nn.Embedding(characters, shape.letter_size, padding_idx=PADDING)
        self.spelling = _Convolved(shape) if shape.characters == "cnn" else _Recurrent(shape)
        self.shapes = nn.Embedding(SHAPES, _SHAPE_SIZE)
        sizes = [shape.word_size + shape.spelling_size + _SHAPE_SIZE]
        sizes += [2 * shape.hidden_size] * (shape.layers - 1)
        self.context = nn.ModuleList(
            nn.LSTM(size, shape.hidden_size, batch_first=True, bidirectional=True) for size in sizes
        )
        self.scores = nn.Linear(2 * shape.hidden_size, len(tags))
        # A corpus that leaves many names untagged moves its own bias, and not the shared one.
        self.habits = nn.Parameter(torch.zeros(sources, len(tags)))
        self.moves = nn.Parameter(torch.zeros(len(tags), len(tags)), requires_grad=shape.crf)
        self.forbidden = nn.Buffer(torch.from_numpy(forbidden_moves(tags)) * shape.crf)

    def forward(self, vectors: Tensor, spellings: Tensor) -> Tensor:
        """[passages, words, size] and the Speller's rows, to [passages, words, tags]."""
        if self.training:  # Without its vector, a word must be known by its context and letters.
            vectors = vectors * (torch.rand_like(vectors[..., :1]) > 0.04)
        letters = self.letters(spellings[..., :-1]).flatten(0, 1)
        spelled = self.spelling(letters).reshape(vectors.shape[0], -1, self.shape.spelling_size)
        words = self.words(self._thinned(vectors, self.shape.dropout / 2))
        states = torch.cat([words, spelled, self.shapes(spellings[..., -1])], -1)
        for depth, layer in enumerate(self.context):
            found = layer(self._thinned(states, self.shape.dropout))[0]
            states = states + found if depth else found
        scores: Tensor = self.scores(self._thinned(states, self.shape.dropout))
        return scores

    def transitions(self) -> Tensor:
        return self.moves + self.forbidden

    def loss(self, scores: Tensor, allowed: Tensor, sources: Tensor) -> Tensor:
        """Minus the log chance, for each word, of all the paths that keep to the allowed tags."""
        scores = scores + (self.habits - self.habits.mean(0))[sources, None]
        both = torch.cat([scores, scores.masked_fill(~allowed, FORBIDDEN)])
        transitions = self.transitions()
        totals = transitions[0] + both[:, 0]
        for step in both.unbind(1)[1:]:
            totals = (totals[..., None] + transitions).logsumexp(1) + step
        every, right = totals.logsumexp(1).chunk(2)
        return (every - right).mean() / scores.shape[1]

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        """Dropout with one mask for a whole passage, which suits recurrent layers."""
        if not self.training:
            return values
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), share)


class _Convolved(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.filters = nn.Conv1d(shape.letter_size, shape.spelling_size, 4)

    def forward(self, letters: Tensor) -> Tensor:
        return torch.tanh(self.filters(letters.transpose(1, 2)).max(-1).values / 2)


class _Recurrent(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        size = shape.spelling_size // 2
        self.layer = nn.LSTM(shape.letter_size, size, batch_first=True, bidirectional=True)

    def forward(self, letters: Tensor) -> Tensor:
        forwards, backwards = self.layer(letters)[1][0]
        return torch.cat([forwards, backwards], -1)
