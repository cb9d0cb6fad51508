"""Counts the character grams of `language.spelling` from word frequencies."""

import io
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import wordfreq

from foxing.language.spelling import COST_BITS, COST_STEPS, ORDER, gram_keys, letters_of

#: The words taken from each language's list.
_WORDS = (
    dict.fromkeys(("en", "fr", "de", "cs", "sk", "da"), 50_000)
    | dict.fromkeys(("it", "es", "nl", "pl", "pt", "sv", "hu", "fi"), 20_000)
    | dict.fromkeys(("ro", "tr", "lt", "lv", "is", "sh", "sl", "ca", "nb", "id"), 8_000)
)


def spelling_file(transcriptions: Mapping[str, Iterable[str]]) -> bytes:
    """`transcriptions`, by language, add old spellings."""
    tables = {}
    for language, size in _WORDS.items():
        words: defaultdict[str, float] = defaultdict(float)
        for rank, entry in enumerate(wordfreq.top_n_list(language, size)):
            for word in letters_of(entry).split():
                words[word] += (size / (rank + 3)) ** 0.8
        for text in transcriptions.get(language, ()):
            for word in letters_of(text).split():
                words[word] += 3
        tables[language] = np.diff(_table(words), prepend=np.uint32(0))
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **tables)
    return file.getvalue()


def _table(words: Mapping[str, float]) -> np.ndarray:
    """Witten-Bell smoothing: the more kinds of letter follow a context, the less it counts."""
    counts: defaultdict[str, float] = defaultdict(float)
    for word, weight in words.items():
        spaced = f" {word} "
        for end in range(2, len(spaced) + 1):
            for start in range(max(end - ORDER, 0), end):
                counts[spaced[start:end]] += weight
    totals: defaultdict[str, float] = defaultdict(float)
    for gram, count in counts.items():
        totals[gram[:-1]] += count
    kinds = Counter(gram[:-1] for gram in counts)
    chances = {"": 0.01}
    grams = sorted(counts, key=len)
    for gram in grams:
        doubt = 3 * kinds[gram[:-1]]
        chances[gram] = (counts[gram] + doubt * chances[gram[1:]]) / (totals[gram[:-1]] + doubt)
    lengths = np.array([len(gram) for gram in grams])
    keys = gram_keys("".join(grams))[0][lengths - 1, np.cumsum(lengths) - 1]
    costs = [min(round(-math.log(chances[g]) * COST_STEPS), 2**COST_BITS - 1) for g in grams]
    return np.sort(keys << COST_BITS | np.array(costs, np.uint32))
