"""Finds a list's names and phrases among a text's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from foxing.extract.events.spelling import ANY_ENDING, Spellings, plain
from foxing.extract.tagging import word_spans

# What may lie between two words of one name.
_JOINT = regex.compile(r"\s*[\p{Pd}.'’,]?\s*")
_LONGEST_ACRONYM = 4


class Words(NamedTuple):
    """A text's words, less its punctuation. Each Chinese character is one."""

    text: str
    printed: list[str]
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> "Words":
        spans = [span for span in word_spans(text) if text[span[0]].isalnum()]
        return cls(text, [text[start:end] for start, end in spans], spans)

    def span(self, first: int, end: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[end - 1][1]

    def joined(self, at: int) -> bool:
        """Whether a name may go on into this word from the one before."""
        return bool(_JOINT.fullmatch(self.text, self.spans[at - 1][1], self.spans[at][0]))


class Hit(NamedTuple):
    """Counted in words. The end is exclusive."""

    first: int
    end: int
    value: str
    errors: int = 0
    #: The place of its term in the lexicon's list.
    rank: int = 0


class _Term(NamedTuple):
    words: tuple[str, ...]
    value: str
    rank: int
    #: As `AIDS` and `US`, which in small letters are other words.
    acronym: bool


class Lexicon:
    def __init__(
        self, terms: Iterable[tuple[str, str]], endings: Sequence[str], tolerant: bool = True
    ) -> None:
        """Each term is a phrase and its value. Of two that match alike, the earlier wins."""
        self._terms: dict[str, list[_Term]] = defaultdict(list)
        for rank, (phrase, value) in enumerate(terms):
            if words := [plain(word) for word in Words.of(phrase).printed]:
                words[-1] += ANY_ENDING if phrase.endswith(ANY_ENDING) else ""
                letters = phrase.replace(".", "")
                acronym = (
                    letters.isalpha() and letters.isupper() and len(letters) <= _LONGEST_ACRONYM
                )
                self._terms[words[0]].append(_Term(tuple(words), value, rank, acronym))
        every = {word for terms in self._terms.values() for term in terms for word in term.words}
        self.readings = Spellings(every, endings, tolerant).readings
        #: The plain spellings of the terms that are one word.
        self.single_words = {
            word for word, terms in self._terms.items() for term in terms if not term.words[1:]
        }

    def find(self, words: Words) -> list[Hit]:
        """From left to right, the longest that begin at each word."""
        hits: list[Hit] = []
        for at, readings in enumerate(map(self.readings, words.printed)):
            if readings and (not hits or at >= hits[-1].end):
                found = self._starting(words, at, sorted(readings))
                if hit := max(found, key=lambda hit: (hit.end, -hit.errors), default=None):
                    hits.append(hit)
        return hits

    def _starting(self, words: Words, first: int, beginnings: Iterable[str]) -> Iterator[Hit]:
        for term in (term for word in beginnings for term in self._terms.get(word, ())):
            end, errors = first + len(term.words), 0
            if end > len(words.printed) or (term.acronym and not words.printed[first].isupper()):
                continue
            for at, word in enumerate(term.words, first):
                cost = self.readings(words.printed[at]).get(word)
                if cost is None or (at > first and not words.joined(at)):
                    break
                errors += cost
            else:
                yield Hit(first, end, term.value, errors, term.rank)
