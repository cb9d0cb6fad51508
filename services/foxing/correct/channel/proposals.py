"""Everything that a passage's tokens might be changed to, before any of it is weighed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foxing.correct.channel.signs import sign_repairs
from foxing.language.misreadings import Chances, Misreadings
from foxing.language.model import LanguageModel, Trait
from foxing.language.passage import Passage
from foxing.language.shapes import Shape
from foxing.language.suggestions import LONGEST_TOKEN, Beam, Edit, Suggestion, suggest
from foxing.language.trie import Trie

#: How much worse than the token a suggestion may be, in nats, for its context to make up.
_SLACK = 5.0
_RARE = 12.0
_JOINTS = {"de": 0.3}
_REMEMBERED_TOKENS = 50_000
_EDGE_SIGNS = ('"“„«»([—–-', '.,;:!?"“”«»)]—–')
#: Words that lose their vowel to an apostrophe.
_ELIDED = {"fr": frozenset([*"cdjlmnst", "qu", "jusqu", "lorsqu", "aujourd"])}


class Proposal(NamedTuple):
    #: The tokens that it replaces: one, or two that it joins.
    first: int
    last: int
    #: Those tokens, with one space between them.
    original: str
    text: str
    edits: tuple[Edit, ...]


class Proposer:
    def __init__(self, model: LanguageModel, chances: Chances) -> None:
        self._lexicon = model.lexicon
        self._elided = _ELIDED.get(model.language, frozenset())
        trie = model.lexicon.trie
        self._channel = Misreadings(chances, trie.alphabet, _JOINTS.get(model.language, 0))
        self._found: dict[str, list[Suggestion]] = {}

    def __call__(self, passage: Passage) -> list[Proposal]:
        tokens, scored = passage.tokens, passage.scored
        costs = scored.traits[:, Trait.COST].tolist()
        doubtful = scored.traits[:, Trait.LEXICON_COST] > _RARE
        sites = [(n, n, token, costs[n] + _SLACK) for n, token in enumerate(tokens)]
        sites += [
            (n, n + 1, f"{tokens[n]} {tokens[n + 1]}", costs[n] + costs[n + 1] + _SLACK / 2)
            for n in self._joinable(passage, doubtful.tolist())
        ]
        limits = {text: limit for *_, text, limit in sites if _is_searched(text)}
        if len(self._found) > _REMEMBERED_TOKENS:
            self._found.clear()
        self._found |= self._search(self._lexicon.trie, limits, skip=self._found)
        rare = {t: limits[t] for t in np.compress(doubtful, tokens).tolist() if t in limits}
        own = self._search(self._own_words(passage), rare, skip={})
        proposals: list[Proposal] = []
        for first, last, text, _ in sites:
            found = [*self._found.get(text, ()), *own.get(text, ())]
            found = [each for each in found if not _drops_punctuation(text, each)]
            if first == last:
                found += sign_repairs(passage, first)
            distinct = {each.text: each for each in found[::-1]}
            proposals += (Proposal(first, last, text, *each) for each in distinct.values())
        return proposals

    def _search(
        self, trie: Trie, limits: dict[str, float], skip: dict[str, list[Suggestion]]
    ) -> dict[str, list[Suggestion]]:
        texts = [text for text in limits if text not in skip and trie.children.any()]
        found = suggest(texts, [limits[text] for text in texts], trie, self._channel, Beam())
        return dict(zip(texts, found, strict=True))

    def _joinable(self, passage: Passage, doubtful: Sequence[bool]) -> Iterator[int]:
        tokens, shapes = passage.tokens, passage.scored.shapes
        cores = [token.strip('.,;:!?"').lower() for token in tokens]
        joined = self._lexicon.costs([first + second for first, second in pairwise(cores)])
        for n, cost in enumerate(joined.tolist()):
            apart = passage.ends[n] < passage.starts[n + 1]
            closed = tokens[n][-1] in ".,;:!?" and not passage.starts_line[n + 1]
            if not apart or closed or not cores[n] or not cores[n + 1][:1].isalpha():
                continue
            capital = shapes[n + 1, Shape.CAPITALISED] and not shapes[n + 1, Shape.ALL_CAPITALS]
            short = min(len(cores[n]), len(cores[n + 1])) < 4
            broken = cost < np.inf or doubtful[n] + doubtful[n + 1] + short > 1
            if (broken and not capital) or cores[n] in self._elided:
                yield n

    def _own_words(self, passage: Passage) -> Trie:
        """Those that the passage repeats and the lexicon hardly knows, such as its names."""
        repeated = [word for word, count in passage.words.items() if count > 1 and len(word) > 3]
        length = passage.words.total() + 1000
        frequencies = {
            word: passage.words[word] / length / 4
            for word, cost in zip(repeated, self._lexicon.costs(repeated), strict=True)
            if cost > _RARE
        }
        return Trie.of(frequencies, self._lexicon.trie.alphabet)


def _is_searched(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    figures = sum(map(str.isdigit, text))
    return len(text) <= LONGEST_TOKEN and (letters >= max(figures, 1) or text in ("1", '"1'))


def _drops_punctuation(token: str, suggestion: Suggestion) -> bool:
    """The word list cannot tell where a quote or a comma belongs."""
    opening, closing = _EDGE_SIGNS
    return " " not in token and any(
        (edit.read[0] in opening and not any(map(str.isalnum, token[: edit.start])))
        or (edit.read[-1] in closing and not any(map(str.isalnum, token[edit.start :])))
        for edit in suggestion.edits
        if not edit.printed
    )
