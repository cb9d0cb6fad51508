"""What the shipped model learns from, and what it is chosen on."""

import random
from pathlib import Path
from typing import NamedTuple

from foxing.extract.training.passages import Passage, cut, tagged_words
from foxing.extract.training.shipped.corpora import (
    Corpus,
    Split,
    corpora,
    doubt_omissions,
    harmonized,
)
from foxing.extract.training.shipped.invented import Inventor

_INVENTED_SENTENCES = {"es": 1500, "en": 1200, "de": 1400, "fr": 400, "nl": 400}
# Passages without a name teach little, and are half of the corpora.
_NAMELESS_SHARE = 0.25


class Material(NamedTuple):
    training: list[Passage]
    development: list[Passage]
    #: By the passages' source.
    languages: list[str]
    inventor: Inventor

    def rename(self, passage: Passage, chance: random.Random) -> Passage:
        return self.inventor.rename(passage, self.languages[passage.source], chance)


def material(data: Path, chance: random.Random) -> Material:
    sources, inventor = list(corpora(data)), Inventor()
    training, development = _texts(sources, "train"), _texts(sources, "dev")
    doubt_omissions(training)
    languages = [corpus.language for corpus in sources]
    for language, sentences in _INVENTED_SENTENCES.items():
        training.append(inventor.text(language, sentences, len(languages), chance))
        languages.append(language)
    passages = [
        passage
        for text in training
        for passage in cut(text)
        if any(tag.startswith("B-") for tag in passage.tags) or chance.random() < _NAMELESS_SHARE
    ]
    return Material(passages, [p for text in development for p in cut(text)], languages, inventor)


def _texts(sources: list[Corpus], split: Split) -> list[Passage]:
    return [
        harmonized(tagged_words(article.document(), source))
        for source, corpus in enumerate(sources)
        for article in corpus.splits[split]
    ]
