"""What speaks for and against each proposal: the features that the network weighs.

An engine misreads one page's type in the same few ways throughout. So the noisy channel is run
several times, and each round makes likelier the edits that other words of the passage needed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.correct.channel.proposals import Proposal
from foxing.language.model import LanguageModel, Trait
from foxing.language.network import Floats
from foxing.language.passage import Passage, Scored
from foxing.language.shapes import Shape

Doubles = NDArray[np.float64]

_ROUNDS = 3
_CONTEXT_WEIGHT = 0.7
#: The weight of a passage's own words in its language model.
_OWN_WORDS = 0.1
#: How many uses of an edit the channel's own probability is worth.
_PRIOR_USES = 0.25
#: A proposal that the channel finds this much worse than the token, in nats, is not weighed.
_HOPELESS = -6.0


class Evidence(NamedTuple):
    proposals: list[Proposal]
    features: Floats
    #: How many other words needed the least attested of each proposal's edits.
    support: Doubles
    original: Scored
    proposed: Scored


def weigh(passage: Passage, proposals: list[Proposal], model: LanguageModel) -> Evidence:
    firsts, lasts = np.array([proposal[:2] for proposal in proposals]).T
    originals = [proposal.original for proposal in proposals]
    texts = [proposal.text for proposal in proposals]
    old, new = Scored.of(originals, model), Scored.of(texts, model)
    opening = passage.starts_sentence[firsts]
    repeats = passage.repeats(originals) - 1, passage.repeats(texts)
    repeats = np.maximum(repeats[0], 0), repeats[1] * (repeats[1] != repeats[0] + 1)
    length = passage.words.total() + 1000
    old_cost, new_cost = (
        _adapted_cost(scored, times / length) + scored.case_costs(opening)
        for scored, times in zip((old, new), repeats, strict=True)
    )
    uses = _Uses(passage, proposals)
    sites = firsts + len(passage.tokens) * (lasts - firsts)
    alone = old_cost - new_cost - uses.costs
    chances = np.zeros(len(proposals))
    surprise = support = np.zeros(len(proposals))
    for number in range(_ROUNDS):
        if number:
            surprise, support = uses.adapted(chances)
        fits = _fits(passage, model, (firsts, lasts), old, new, chances)
        score = alone + surprise + _CONTEXT_WEIGHT * (fits[2] + fits[3] - fits[0] - fits[1])
        odds = np.exp(np.minimum(score, 60))
        totals = np.bincount(sites, odds)[sites]
        chances = odds / (1 + totals)
    rivals = np.log(np.maximum(totals - odds, 0) + 1e-4)
    errors = np.bincount(firsts, chances, len(passage.tokens))
    near = np.convolve(errors, np.ones(11))[5:-5] - errors
    after = passage.scored.rows(np.minimum(lasts + 1, len(passage.tokens) - 1))
    following = np.column_stack(
        [after.shapes[:, Shape.CAPITALISED], after.traits[:, Trait.CAPITAL_SHARE]]
    )
    columns: list[NDArray[Any]] = [
        *(_squashed(each) for each in (score, alone, old_cost - new_cost, score - rivals)),
        *fits,
        *np.log1p(repeats),
        chances,
        surprise,
        np.log1p(support),
        uses.costs,
        *uses.kinds.T,
        np.log((errors.sum() - errors[firsts] + 0.5) / (len(errors) + 20)),
        np.sqrt(np.maximum(near[firsts], 0)),
        errors[firsts] - chances,
        errors[lasts] * (lasts - firsts),
        old.case_costs(opening),
        new.case_costs(opening),
        opening,
        *following.T,
        passage.follows_title[firsts],
        passage.starts_line[firsts],
        passage.starts_line[lasts + 1],
        passage.starts_line[lasts] & (lasts > firsts),
        np.full(len(proposals), np.log(length)),
        np.full(len(proposals), model.language == "de"),
    ]
    blocks = [np.transpose(columns), old.measures(), new.measures(), passage.surroundings()[firsts]]
    kept = np.flatnonzero((score > _HOPELESS) & (chances > 0.02 * totals / (1 + totals)))
    return Evidence(
        [proposals[number] for number in kept],
        np.hstack(blocks, dtype=np.float32, casting="same_kind")[kept],
        support[kept],
        old.rows(kept),
        new.rows(kept),
    )


def _squashed(nats: Doubles) -> Doubles:
    return np.arcsinh(nats / 4)


def _adapted_cost(scored: Scored, own_shares: Floats) -> Doubles:
    """A token's cost, once its least likely word is as common as the passage makes it."""
    traits = scored.traits
    spelt = traits[:, Trait.COST_PER_LETTER] * (traits[:, Trait.WORD_LENGTH] + 1)
    word = np.where(traits[:, Trait.UNKNOWN_LETTERS] > 0, spelt, traits[:, Trait.LEXICON_COST])
    word = np.minimum(np.minimum(word, traits[:, Trait.COST]), 40).astype(np.float64)
    return np.asarray(traits[:, Trait.COST] - np.log1p(_OWN_WORDS * own_shares * np.exp(word)))


def _fits(
    passage: Passage,
    model: LanguageModel,
    spans: tuple[NDArray[np.intp], NDArray[np.intp]],
    old: Scored,
    new: Scored,
    chances: Doubles,
) -> list[Floats]:
    """How the token, then the proposal, fits its likely neighbours on the left and the right."""
    firsts, lasts = spans
    beginnings, endings = passage.scored.firsts.copy(), passage.scored.lasts.copy()
    likely = chances > 0.5
    beginnings[firsts[likely]], endings[lasts[likely]] = new.firsts[likely], new.lasts[likely]
    before, after = np.roll(endings, 1, 0)[firsts], np.roll(beginnings, -1, 0)[lasts]
    has_before, has_after = firsts > 0, lasts < len(passage.tokens) - 1
    fits = []
    for scored in (old, new):
        there = scored.shapes[:, Shape.LENGTH] > 0
        fits.append(model.fit(before, scored.firsts) * (has_before & there))
        fits.append(model.fit(scored.lasts, after) * (has_after & there))
    return fits


class _Uses:
    """Each use of an edit by a proposal."""

    def __init__(self, passage: Passage, proposals: Sequence[Proposal]) -> None:
        kinds: dict[tuple[str, str], int] = {}
        words: dict[str, int] = {}
        rows = [
            (
                number,
                kinds.setdefault((edit.printed, edit.read), len(kinds)),
                words.setdefault(proposal.original.lower().strip('.,;:!?"'), len(words)),
                edit.cost,
            )
            for number, proposal in enumerate(proposals)
            for edit in proposal.edits
        ]
        *numbers, self._costs = np.array(rows).T
        self._proposals, self._kinds, in_words = np.array(numbers, np.intp)
        in_kinds, self._groups = np.unique(self._kinds * len(words) + in_words, return_inverse=True)
        self._kind_of_group = in_kinds // len(words)
        self._starts = np.searchsorted(self._proposals, np.arange(len(proposals)))
        text = passage.text[passage.starts[0] : passage.ends[-1]]
        counts = {printed: text.count(printed) for printed in {printed for printed, _ in kinds}}
        places = np.array([counts[printed] + 1 for printed, _ in kinds])
        self._expected = places[self._kinds] * np.exp(-self._costs)
        self.costs = np.add.reduceat(self._costs, self._starts)
        self.kinds = np.array([_kinds_of(proposal) for proposal in proposals])

    def adapted(self, chances: Doubles) -> tuple[Doubles, Doubles]:
        """By how many nats other words make each proposal likelier, and its least support."""
        # A word that is repeated may be a name or an old spelling, so it counts little more.
        by_word = np.bincount(self._groups, chances[self._proposals])
        by_word = np.minimum(by_word, np.sqrt(by_word))
        others = np.bincount(self._kind_of_group, by_word)[self._kinds] - by_word[self._groups]
        others = np.maximum(others, 0)
        surprise = np.log((others + _PRIOR_USES) / (self._expected + _PRIOR_USES))
        return np.add.reduceat(surprise, self._starts), np.minimum.reduceat(others, self._starts)


def _kinds_of(proposal: Proposal) -> tuple[int, ...]:
    edits, original, text = proposal.edits, proposal.original, proposal.text
    return (
        len(edits),
        sum(max(len(edit.read), len(edit.printed)) for edit in edits),
        sum(not edit.printed and edit.read.isalpha() for edit in edits),
        sum(not edit.read and edit.printed.isalpha() for edit in edits),
        sum(
            not edit.read.isalpha() and edit.printed.isalpha() and bool(edit.read) for edit in edits
        ),
        proposal.last - proposal.first,
        " " in text,
        text.lower() == original.lower(),
        edits[0].start == 0,
        original.endswith(".") and not text.endswith("."),
        original.endswith(",") and not text.endswith(","),
        text.endswith(".") and not original.endswith("."),
        text.count("-") < original.count("-"),
        edits[-1].start + len(edits[-1].read) >= len(original.rstrip(".,;:!?")),
    )
