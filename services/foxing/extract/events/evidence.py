"""What speaks for and against a passage's being a report of an event."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from foxing.extract.events.lexicon import Hit
from foxing.extract.events.pack import Weights

#: In words: about a sentence on each side of a mention.
NEAR = 20

_LEAD, _MARGIN = 60, 100
# Density is for so many words, and a short text counts as if it had so many more.
_PER_WORDS, _UNSEEN_WORDS, _UNSEEN_HITS = 200, 100, 3
# Clean text has words that are a letter away from a cue, too.
_SEEMINGLY_MISREAD = 0.1


class Cues(NamedTuple):
    """Each in the text's order."""

    signs: Sequence[Hit]
    hints: Sequence[Hit]
    against: Sequence[Hit]
    counts: Sequence[Hit]


class Article(NamedTuple):
    """In words."""

    start: int
    title_end: int
    end: int


class Evidence(NamedTuple):
    """Its fields are those of `Weights`. Counts enter as logarithms, so that none decides alone."""

    #: Whether the subject is named in the title, and in the words that follow it.
    title: float
    lead: float
    repeats: float
    #: Different signs around its first mention.
    first_signs: float
    #: How dense each kind of cue is in the passage.
    signs: float
    hints: float
    against: float
    number: float
    #: Whether the name has other meanings, or was never read without an error.
    doubtful: float
    #: The share of names and cues that were misread. Where many were, others were lost.
    misread: float
    #: That of the whole text, which loses cues too. It cannot vouch for a name never read whole.
    damage: float

    def chance(self, weights: Weights) -> float:
        odds = weights.start + sum(getattr(weights, k) * v for k, v in self._asdict().items())
        return (1 + math.tanh(odds / 2)) / 2


def weigh(
    mentions: Sequence[Hit], article: Article, cues: Cues, doubtful: bool, damage: float
) -> Evidence:
    """`mentions` are of one subject, in one passage of the article."""
    first = mentions[0]
    start, end = (
        max(first.first - _MARGIN, article.start),
        min(mentions[-1].end + _MARGIN, article.end),
    )

    def within(hits: Sequence[Hit]) -> Sequence[Hit]:
        return hits[bisect_left(hits, (start,)) : bisect_left(hits, (end,))]

    def density(hits: Sequence[Hit]) -> float:
        return math.log2(1 + _PER_WORDS * len(within(hits)) / (end - start + _UNSEEN_WORDS))

    read = [*mentions, *within(cues.signs), *within(cues.hints), *within(cues.against)]
    misread = sum(hit.errors > 0 for hit in read) / (len(read) + _UNSEEN_HITS)
    first_signs = {hit.value for hit in near(cues.signs, [first], article, 2 * NEAR)}
    return Evidence(
        title=first.first < article.title_end,
        lead=any(0 <= each.first - article.title_end < _LEAD for each in mentions),
        repeats=math.log2(len(mentions)),
        first_signs=math.log2(1 + len(first_signs)),
        signs=density(cues.signs),
        hints=density(cues.hints),
        against=density(cues.against),
        number=bool(near(cues.counts, mentions, article, NEAR)),
        doubtful=doubtful,
        damage=damage * any(not each.errors for each in mentions),
        misread=max(misread - _SEEMINGLY_MISREAD, 0),
    )


def near(hits: Sequence[Hit], mentions: Sequence[Hit], article: Article, reach: int) -> list[Hit]:
    """Those within reach of a mention, in order."""
    found: list[Hit] = []
    done = article.start
    for mention in mentions:
        start, done = max(mention.first - reach, done), min(mention.end + reach, article.end)
        found += hits[bisect_left(hits, (start,)) : bisect_left(hits, (done,))]
    return found
