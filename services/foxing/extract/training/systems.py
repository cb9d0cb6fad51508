"""The kinds of network that can be trained."""

from collections import Counter
from collections.abc import Sequence

import torch

from foxing.extract.trained.restoring import Known, Restorer
from foxing.extract.trained.spelling import FIRST_CHARACTER, Speller
from foxing.extract.training.fit import Learner
from foxing.extract.training.network import Shape, Tagger
from foxing.extract.training.passages import Passage, Variation, tag_set
from foxing.extract.training.recipe import Recipe
from foxing.extract.training.words import learned_table, pretrained_encoder, word_rates

_SHAPES = {
    "encoder": Shape(
        "cnn",
        crf=True,
        word_size=256,
        hidden_size=160,
        layers=2,
        dropout=0.3,
        letter_size=32,
        spelling_size=128,
    ),
    # Hamdi et al.'s three, after Lample, after Chiu and Nichols, and after Ma and Hovy.
    "blstm-crf": Shape("lstm", crf=True, word_size=100, hidden_size=100, layers=1, dropout=0.5),
    "blstm-cnn": Shape("cnn", crf=False, word_size=100, hidden_size=200, layers=1, dropout=0.5),
    "blstm-cnn-crf": Shape("cnn", crf=True, word_size=100, hidden_size=200, layers=1, dropout=0.5),
}
# Rarer characters share a vector, which so learns what an unknown one is like.
_LEAST_SEEN = 3


def new_learner(
    recipe: Recipe, passages: Sequence[Passage], vary: Variation
) -> tuple[Learner, str]:
    """The learner, on a GPU if there is one, and the characters that it knows."""
    torch.manual_seed(recipe.seed)
    words = Counter(word for passage in passages for word in passage.words)
    letters = Counter(letter for word in words.elements() for letter in word)
    characters = "".join(sorted(each for each, count in letters.items() if count >= _LEAST_SEEN))
    if recipe.system == "encoder":
        vectors = pretrained_encoder(
            recipe.encoder,
            words,
            layers=recipe.layers,
            frozen=recipe.frozen,
            vocabulary=recipe.vocabulary,
        )
    else:
        vectors = learned_table(words)
    if vary.chances:
        vectors.splitter.restorer = Restorer(Known.of(word_rates(vectors, words), vary.chances))
    tags, sources = tag_set(passages), 1 + max(passage.source for passage in passages)
    shape = _SHAPES[recipe.system]
    if vectors.composer:  # With no encoder, the tagger is what costs.
        shape = shape._replace(word_size=192, hidden_size=128, dropout=0.25)
    tagger = Tagger(shape, vectors.size, FIRST_CHARACTER + len(characters), tags, sources)
    learner = Learner(vectors, tagger, Speller(characters), tags)
    return learner.to("cuda" if torch.cuda.is_available() else "cpu"), characters
