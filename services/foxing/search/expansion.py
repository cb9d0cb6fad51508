"""The strings in the collection that are probably misreadings of a word.

By Bayes's rule, each candidate is shared between three accounts: a misreading of the word, a
misreading of some other word, and a word in its own right.
"""

import functools
from collections.abc import Iterator
from math import exp
from typing import NamedTuple

from foxing.document.accents import unaccented
from foxing.search.evidence import as_itself, frequency_of_entry, times_printed
from foxing.search.habits import Habits
from foxing.search.index import Index
from foxing.search.keys import Keys, intersection
from foxing.search.language import Language
from foxing.search.vocabulary import COMMON, LONGEST_WORD
from foxing.search.words import MARK, Phrase, parts_of

#: The most that one word is expanded to. The commonest are kept.
MOST_VARIANTS = 40

_SHORTEST_WORD = 3
_MOST_CANDIDATES = 150
_HOPELESS = 0.02
# Whoever looks for a word has some reason to think that it is there.
_BENEFIT_OF_DOUBT = 1.5
# Errors cluster, so each after the first is this much likelier.
_CLUSTERING = 1.5
# The chances, in a collection of generic noise, that a space is put in at one place, or lost.
_SPLIT, _MERGE = 2e-3, 0.05
# In a language without a lexicon, the chance that a word also has a given other ending.
_INFLECTION = 0.03
# A part of a word is as often the half of some longer one.
_CUT_SHORT = 0.3
# Words return within an item. This share of a word's misreadings is expected beside it.
_BESIDE, _BESIDE_DAMPING = 0.3, 0.6
_FAR_RARER = 0.2
_MOST_RIVALS = 5
# Of any one edit. It only picks the rivals that are worth weighing.
_ROUGH_CHANCE = 0.01


class Variant(NamedTuple):
    words: Phrase
    #: That an occurrence of it stands for what was asked for.
    probability: float
    times: int


class _Candidate(NamedTuple):
    words: Phrase
    times: int
    #: How many of it misreading the word should make, and how many the language should.
    made: float
    expected: float
    #: Its spelling and its distance from the word, if other words may have been misread as it.
    entry: str = ""
    edits: int = 0

    def probability(self, by_rivals: float = 0) -> float:
        misreadings = self.made + by_rivals
        return self.made / (misreadings + as_itself(self.times, self.expected, misreadings))


class Expander:
    def __init__(self, index: Index, habits: Habits) -> None:
        self._index, self._vocabulary = index, index.vocabulary
        totals = index.totals()
        self._size, self._items, self._noise = totals.words, totals.items, habits.noise
        self.channel = habits.channel()
        self.language = Language(habits.languages, habits.letter_runs)
        self.variants = functools.lru_cache(maxsize=4096)(self._variants)

    def count(self, word: str) -> int:
        return self._vocabulary.counts([word]).get(word, 0)

    def _variants(self, word: str) -> list[Variant]:
        """Each with its probability, however low. The word itself is not among them."""
        if len(word) > LONGEST_WORD:
            return []
        count = self.count(word)
        most_edits = 1 + (len(word) - 1) // 3
        # Even a short word may have two accents.
        near = self._vocabulary.near(word, max(most_edits, 2))
        near = {e: n for e, n in near.items() if n <= most_edits or unaccented(e) == word}
        counts = self._vocabulary.counts(near)
        likeliest = sorted(near, key=lambda entry: (near[entry], -counts[entry], entry))
        del likeliest[_MOST_CANDIDATES:]
        self.language.look_up([word, *(part for entry in likeliest for part in parts_of(entry))])
        variants = list(self._with_accents(word, count, counts))
        if len(word) >= _SHORTEST_WORD:
            printed = times_printed(
                count + _BENEFIT_OF_DOUBT, self.language.listed(word), self._size
            )
            candidates = [
                *(self._misspelt(word, printed, e, counts[e], near[e]) for e in likeliest),
                *self._split(word, printed),
                *self._merged(word, printed),
            ]
            variants += self._weighed(word, printed, candidates)
        variants.sort(key=lambda each: each.probability)
        return list({each.words: each for each in variants}.values())

    def _weighed(self, word: str, printed: float, found: list[_Candidate]) -> Iterator[Variant]:
        # A pair that holds the word is found with it.
        hopeful = [c for c in found if word not in c.words and c.probability() > _HOPELESS]
        hopeful.sort(key=lambda each: (-each.times * each.probability(), each.words))
        kin = {word, *(each.entry for each in hopeful if each.probability() > 0.5)}
        del hopeful[MOST_VARIANTS:]
        neighbours = [self._neighbours(each, printed) for each in hopeful]
        counts = self._vocabulary.counts(set().union(*neighbours) - kin)
        self.language.look_up(counts)
        homes = self._index.holding((word,))
        for each, near in zip(hopeful, neighbours, strict=True):
            local = each._replace(made=each.made * self._lift(each.words, homes))
            probability = local.probability(self._by_rivals(each, near, counts))
            yield Variant(each.words, probability, each.times)

    def _with_accents(self, word: str, count: int, near: dict[str, int]) -> Iterator[Variant]:
        """A word typed without its accents means the word with them, unless it is one itself."""
        if word != unaccented(word):
            return
        listed = self.language.listed
        for entry, n in near.items():
            if unaccented(entry) == word and n > count and listed(entry) >= 3 * listed(word):
                yield Variant((entry,), 1.0, n)

    def _misspelt(
        self, word: str, printed: float, entry: str, count: int, edits: int
    ) -> _Candidate:
        expected = self._size * frequency_of_entry(entry, self.language)
        stem = max(len(word), len(entry)) - 2
        if entry.isalpha() and word[:stem] == entry[:stem] and word[-1] != entry[-1]:
            expected += printed * _INFLECTION * self.language.without_lexicon**2
        chance = self._chance(word, entry, edits) * (_CUT_SHORT if entry in word else 1)
        if expected < _FAR_RARER * self._size * self.language.frequency(word):
            # Where an error is the rule, its count is the best sign of how often the word stood.
            printed += count * min(chance, 1)
        return _Candidate(parts_of(entry), count, printed * chance, expected, entry, edits)

    def _split(self, word: str, printed: float) -> Iterator[_Candidate]:
        """Two words in a row that are the word's ends, with at most two letters lost between."""
        halves = [
            (word[:at], word[at + lost :], word[at : at + lost])
            for lost in range(min(3, len(word) - 3))
            for at in range(1, len(word) - lost)
        ]
        held = self._vocabulary.counts({half for each in halves for half in each[:2]})
        self.language.look_up(held)
        for first, second, lost in halves:
            if first in held and second in held:
                chance = self._chance(lost, MARK, len(lost)) if lost else _SPLIT * self._noise
                expected = self._size * self._share(first, held) * self._share(second, held)
                split = _Candidate((first, second), 1, printed * chance, expected)
                # The look-up is the dear part.
                if split.probability() > _HOPELESS and (n := len(self._index.holding(split.words))):
                    yield split._replace(times=n)

    def _merged(self, word: str, printed: float) -> Iterator[_Candidate]:
        """The word, run together with the one before or after."""
        others = {
            entry: entry[len(word) :] if entry.startswith(word) else entry[: -len(word)]
            for entry in self._vocabulary.extending(word)
            if entry.isalnum()
        }
        held = self._vocabulary.counts([*others, *others.values()])
        self.language.look_up(others)
        for entry, other in others.items():
            if other in held:
                made = printed * _MERGE * self._noise * held[other] / self._size
                expected = self._size * self.language.frequency(entry)
                yield _Candidate((entry,), held[entry], made, expected, entry, 1)

    def _share(self, word: str, counts: dict[str, int]) -> float:
        return self.language.frequency(word) + (counts[word] - 1) / self._size / 10

    def _lift(self, words: Phrase, homes: Keys) -> float:
        """How much likelier a misreading is for standing in the items that hold the word."""
        keys = self._index.holding(words)
        if not len(homes) or not len(keys):
            return 1
        beside = len(intersection([keys, homes])) / len(keys)
        return float(1 - _BESIDE + _BESIDE * (beside * self._items / len(homes)) ** _BESIDE_DAMPING)

    def _neighbours(self, candidate: _Candidate, printed: float) -> dict[str, int]:
        if not candidate.entry:
            return {}
        # Beside a common word, rare ones are no rivals.
        near = self._vocabulary.near(
            candidate.entry, min(candidate.edits + 1, 3), only_common=printed > 4 * COMMON
        )
        return {word: edits for word, edits in near.items() if word.isalnum()}

    def _by_rivals(self, each: _Candidate, near: dict[str, int], counts: dict[str, int]) -> float:
        """How many of the candidate the misreading of other words should make."""
        listed = self.language.listed
        rough = {w: counts[w] * _ROUGH_CHANCE ** near[w] for w in near if w in counts}
        rivals = [
            word
            for word in sorted(rough, key=lambda word: (-rough[word], word))
            if rough[word] > each.made * _ROUGH_CHANCE
            and (counts[word] > each.times or listed(word))
        ]
        return sum(counts[w] * self._chance(w, each.entry, near[w]) for w in rivals[:_MOST_RIVALS])

    def _chance(self, word: str, entry: str, edits: int) -> float:
        return exp(-self.channel.cost(word, entry)) * _CLUSTERING ** (edits - 1)
