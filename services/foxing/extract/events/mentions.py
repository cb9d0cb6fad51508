"""Where a text names a pack's subjects, however it inflects or misspells them."""

import operator
import re
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.extract.events.lexicon import Hit, Lexicon, Words
from foxing.extract.events.pack import Wording, entries
from foxing.extract.events.spelling import ANY_ENDING, plain

# A repeat may differ from the name in a quarter of its letters, once the name has been read.
_REPEAT_ERRORS, _SHORTEST_REPEAT = 0.26, 6
# Each Chinese character is a word, and says more than a letter.
_REPEAT_ERRORS_IN_CHINESE, _SHORTEST_CHINESE_REPEAT = 0.34, 3
_SHORTEST_PART = 4
_MOST_SPELLINGS = 40


class Subjects:
    def __init__(self, wording: Wording) -> None:
        terms = ((name, names[0]) for names in wording.names() for name in names)
        self._lexicon = Lexicon(terms, entries(wording.endings))
        ignored = sorted(entries(wording.ignored), key=len, reverse=True)
        escaped = (r"\s+".join(map(re.escape, phrase.split())) for phrase in ignored)
        phrases = (phrase.replace(re.escape(ANY_ENDING), r"\w*") for phrase in escaped)
        self._ignored = re.compile("|".join(phrases) or "(?!)", re.IGNORECASE)
        self._compounds = wording.compounds

    def find(self, words: Words) -> tuple[Words, list[Hit]]:
        """The words, with compounds such as `Cholerafälle` split, and the mentions among them."""
        words = self._mended(self._split(words) if self._compounds else words)
        if not (hits := self._lexicon.find(words)):
            return words, []
        ignored = bytearray(len(words.text))
        for match in self._ignored.finditer(words.text):
            ignored[match.start() : match.end()] = b"\1" * len(match[0])

        def counts(hit: Hit) -> bool:
            return not all(ignored[slice(*words.span(hit.first, hit.end))])

        hits = list(filter(counts, hits))
        return words, sorted([*hits, *filter(counts, _repeats(words, hits))])

    def _mended(self, words: Words) -> Words:
        """Joins the halves of a name that a space or a hyphen has parted."""
        plains, names = list(map(plain, words.printed)), self._lexicon.single_words
        halves = [
            at
            for at, whole in enumerate(map(operator.add, plains, plains[1:]), 1)
            if whole in names and len(whole) >= _SHORTEST_REPEAT and words.joined(at)
        ]
        printed, spans = list(words.printed), list(words.spans)
        for at in reversed(halves):
            printed[at - 1 : at + 1] = ["".join(printed[at - 1 : at + 1])]
            spans[at - 1 : at + 1] = [(spans[at - 1][0], spans[at][1])]
        return Words(words.text, printed, spans)

    def _split(self, words: Words) -> Words:
        spans: list[tuple[int, int]] = []
        for word, (start, end) in zip(words.printed, words.spans, strict=True):
            cuts = [start, end]
            if len(word) > 2 * _SHORTEST_PART and word[0].isupper():
                sizes = (len(word), *range(len(word) - _SHORTEST_PART, _SHORTEST_PART, -1))
                names = self._lexicon.single_words
                size = next((n for n in sizes if plain(word[:n]) in names), len(word))
                cuts = sorted({start, start + size, end})
            spans += pairwise(cuts)
        return Words(words.text, [words.text[start:end] for start, end in spans], spans)


def _repeats(words: Words, hits: list[Hit]) -> Iterator[Hit]:
    """Runs of other words that are spelt much like a mention, even if OCR split or joined them."""
    spellings = {}
    for hit in hits:
        name = plain("".join(words.printed[hit.first : hit.end]))
        chinese = len(name) == hit.end - hit.first
        if len(name) >= (_SHORTEST_CHINESE_REPEAT if chinese else _SHORTEST_REPEAT):
            spellings[name] = hit, _REPEAT_ERRORS_IN_CHINESE if chinese else _REPEAT_ERRORS
    if not spellings:
        return
    taken = {at for hit in hits for at in range(hit.first, hit.end)}
    plains, runs = list(map(plain, words.printed)), {}
    for name, (hit, errors) in list(spellings.items())[:_MOST_SPELLINGS]:
        count = hit.end - hit.first
        for size in (count,) if len(name) == count else range(max(count - 1, 1), count + 2):
            if size not in runs:
                runs[size] = [
                    "".join(plains[at : at + size]) for at in range(len(plains) - size + 1)
                ]
            near = process.extract(
                name,
                runs[size],
                scorer=Levenshtein.distance,
                score_cutoff=int(errors * len(name)),
                limit=None,
            )
            for _, distance, first in near:
                if taken.isdisjoint(covered := range(first, first + size)):
                    taken.update(covered)
                    yield Hit(first, first + size, hit.value, max(int(distance), 1))
