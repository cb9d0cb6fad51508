"""Numbers that count cases, as in `1,200 new cases` or `three people`."""

import re
import unicodedata
from collections.abc import Iterator

from foxing.extract.events.lexicon import Hit, Lexicon, Words
from foxing.extract.events.pack import Wording, entries

# With its thousands marked in any language's way; not a decimal, a percentage or part of a date.
_NUMBER = re.compile(
    r"(?<![\d.,/:-])(\d{1,3}(?:[.,\u00a0\u202f ]\d{3})+|\d{1,9})(?![.,/:-]?\d|\s?%)"
)
_YEARS = range(1700, 2100)
_WORDS_BETWEEN = 2


class Counts:
    def __init__(self, wording: Wording) -> None:
        numbers = enumerate(entries(wording.numbers), 1)
        self._numbers = {word.casefold(): str(number) for number, word in numbers}
        counted = ((word, word) for word in entries(wording.counted))
        self._counted = Lexicon(counted, entries(wording.endings))

    def find(self, words: Words) -> Iterator[Hit]:
        """Each has its number in digits as its value."""
        for noun in self._counted.find(words):
            # Chinese puts nothing between the two.
            reach = 1 if len(words.printed[noun.first]) == 1 else _WORDS_BETWEEN + 1
            for at in range(noun.first - 1, max(noun.first - reach, 0) - 1, -1):
                if words.text[words.spans[at][1] : words.spans[at + 1][0]].strip():
                    break
                if hit := self._number(words, at, adjacent=at + 1 == noun.first):
                    yield hit
                    break

    def _number(self, words: Words, last: int, adjacent: bool) -> Hit | None:
        word = words.printed[last]
        if value := self._numbers.get(word.casefold()):
            return Hit(last, last + 1, value)
        for first in range(max(last - 2, 0), last + 1) if word.isdecimal() else ():
            start, end = words.span(first, last + 1)
            if (match := _NUMBER.match(words.text, start)) and match.end() == end:
                digits = [str(unicodedata.decimal(each)) for each in match[0] if each.isdecimal()]
                value = "".join(digits)
                if adjacent or first < last or int(value) not in _YEARS:
                    return Hit(first, last + 1, value)
        return None
