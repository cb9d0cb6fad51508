"""What search takes for a word. Pages and queries are cut and folded by the same rule."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, filterfalse

import regex

from foxing.document.profiles import profile_named
from foxing.document.reading import HYPHENS, ReadingText

#: A word, or the words that stand in a row.
Phrase = tuple[str, ...]

#: Between the two words of a joined pair: a hyphen, or any other marks with no space.
HYPHEN, MARK = "-", "*"

_LETTER = r"[\p{L}\p{N}\p{M}\p{Co}]"
# Scripts that are written without spaces. Each character is a word, and a query a phrase of them.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"([{_LETTER}--{_UNSPACED}]+|{_LETTER})", regex.V1)
# The same rule for Latin letters and common signs alone, in an engine that is three times as fast.
_LATIN_WORD = re.compile(r"([^\W_]+)")
_BEYOND_LATIN = re.compile("[^\0-\u02ff\u1e00-\u206f]")


@functools.lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Without case, ligatures or old letter forms. Accents stay."""
    if word.isascii():
        return word.lower()
    plain = unicodedata.normalize("NFKC", profile_named("historical").fold(word)).casefold()
    # A Turkish capital I folds to an i with a second dot.
    plain = unicodedata.normalize("NFC", plain.replace("i\u0307", "i"))
    return "".join(_WORD.findall(plain)) or word


def fold_pattern(pattern: str) -> str:
    """One side of a confusion, as it would show in a word or a joined pair."""
    parts = _WORD.split(pattern)
    return "".join(
        fold(part) if at % 2 else _joint(part) or " " * bool(part) for at, part in enumerate(parts)
    )


@functools.lru_cache(maxsize=1 << 12)
def _joint(between: str) -> str:
    # A space after the hyphen is a line end that was flattened.
    if len(marks := between.rstrip()) == 1 and marks in HYPHENS:
        return HYPHEN
    return MARK if between.split() == [between] else ""


def parts_of(entry: str) -> Phrase:
    """The word, or the two words, of an entry of the vocabulary."""
    return tuple(entry.replace(MARK, HYPHEN).split(HYPHEN))


class Words:
    """The words of a printed text, with those that a line end breaks made whole."""

    def __init__(self, printed: str) -> None:
        self.reading = ReadingText(printed)
        rule = _WORD if _BEYOND_LATIN.search(self.reading.text) else _LATIN_WORD
        # What lies between words, and words, by turns.
        self._pieces: list[str] = rule.split(self.reading.text)
        self.folded = list(map(fold, self._pieces[1::2]))

    def joined_pairs(self) -> Iterator[str]:
        """Such as `ro*erdam` for `Ro<erdam`: two words that may be one."""
        words = self.folded
        for at, between in enumerate(self._pieces[2:-1:2]):
            if between != " " and (joint := _joint(between)):
                yield words[at] + joint + words[at + 1]

    def odd_spellings(self) -> set[tuple[str, str]]:
        """The words that fold to more than their lower case, each with that lower case."""
        if self.reading.text.isascii():
            return set()
        odd = set(filterfalse(str.isascii, self._pieces[1::2]))
        return {(fold(word), word.lower()) for word in odd if fold(word) != word.lower()}

    def span(self, first: int, count: int) -> tuple[int, int]:
        """Where some words in a row lie in the reading text."""
        return self._offsets[2 * first + 1], self._offsets[2 * (first + count)]

    @functools.cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self._pieces), initial=0))


def phrase_of(text: str) -> Phrase:
    return tuple(Words(text).folded)
