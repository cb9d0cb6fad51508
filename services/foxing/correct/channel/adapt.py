"""Adapts the shipped models to a collection: to its words, and to how it was misread."""

from collections.abc import Iterable

import numpy as np

from foxing.document.confusions import ConfusionModel
from foxing.language.counting import Counts
from foxing.language.lexicon import Lexicon
from foxing.language.misreadings import Chances, shipped_chances
from foxing.language.model import LanguageModel
from foxing.language.spelling import shipped_spelling
from foxing.language.stored import Arrays
from foxing.language.trie import STEPS

#: How many words of the collection, and how many of its characters, the shipped models are worth.
_PRIOR_WORDS, _PRIOR_OCCURRENCES = 150_000, 1500
_MOST_WEIGHT = 0.5
# OCR repeats its errors. A word from it must be common and well spelt to be believed.
_LEAST_REPEATS, _MOST_COST_PER_LETTER = 3, 3.0


def adapted_language(
    base: LanguageModel, sure: Counts, doubtful: Counts, listed: Iterable[str] = ()
) -> Arrays:
    """`sure` is of transcriptions, `doubtful` of corrected OCR, and `listed` are right words."""
    words, nodes = zip(*base.lexicon.trie.entries(), strict=True)
    shipped = np.exp(base.lexicon.trie.costs[list(nodes)] / -STEPS)
    capitals = dict(zip(words, base.lexicon.capital_shares(words).tolist(), strict=True))
    own = sure + doubtful
    length = own.words.total()
    weight = min(length / (length + _PRIOR_WORDS), _MOST_WEIGHT)
    frequencies = dict(zip(words, ((1 - weight) * shipped).tolist(), strict=True))
    believed = sure.words + doubtful.words_among(_believable(doubtful, base.language))
    for word, count in believed.items():
        frequencies[word] = frequencies.get(word, 0) + weight * (count - 0.5) / length
        capitals[word] = own.capital_share(word, capitals.get(word, 0.5))
    for entry in listed:
        word = entry.lower()
        frequencies[word] = max(frequencies.get(word, 0), 1 / _PRIOR_WORDS)
        capitals.setdefault(word, float(entry[0].isupper()))
    word_pairs, class_pairs = base.word_pairs, base.class_pairs
    if own.pairs:
        own_words, own_classes = own.pair_tables(frequencies, base.common_words)
        word_pairs = word_pairs.mixed_with(own_words, weight)
        class_pairs = class_pairs.mixed_with(own_classes, weight)
    return {
        "language": np.array(base.language),
        "common_words": np.array(sorted(base.common_words)),
        **Lexicon.of(frequencies, capitals).arrays(),
        **word_pairs.arrays("word_pairs"),
        **class_pairs.arrays("class_pairs"),
    }


def _believable(counts: Counts, language: str) -> list[str]:
    words = [word for word, n in counts.words.items() if n >= _LEAST_REPEATS and len(word) > 3]
    costs = shipped_spelling().word_costs(words, language).tolist() if words else []
    return [
        w for w, c in zip(words, costs, strict=True) if c < _MOST_COST_PER_LETTER * (len(w) + 1)
    ]


def adapted_chances(confusions: ConfusionModel) -> Chances:
    """An edit that the collection does not show keeps its chance: other pages may."""
    chances = shipped_chances()
    for edit, count in confusions.counts.items():
        prior = chances.get(edit, 0)
        if count > 1 or prior:
            places = confusions.occurrences(edit[0]) + _PRIOR_OCCURRENCES
            chances[edit] = max((count + _PRIOR_OCCURRENCES * prior) / places, prior)
    return chances
