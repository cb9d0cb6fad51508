"""Which of a lexicon's words a word of the text may be, given inflection and OCR errors."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from foxing.extract.trained.spelling import modern

#: At the end of a lexicon's word, it stands for any letters.
ANY_ENDING = "*"

# A shorter stem takes no endings, and a shorter word no errors: they would be other words.
_SHORTEST_STEM, _SHORTEST_LOOK_ALIKE = 4, 5
_LETTERS_FOR_ONE_ERROR, _LETTERS_FOR_TWO_ERRORS = 7, 11
_FAR = 3

# Capitals that Greek, Cyrillic and Latin share, as in Η1Ν1.
_SAME_SHAPE = str.maketrans("αβεζηικμνορτχавекмнорстх", "abezhikmnoptxabekmhopctx")
_LOOK_ALIKE = str.maketrans(
    "1l!jtłc0fnbv5" + "нпеошцъы" + "σθυλ", "iiiiiieosuhys" + "ииссщиьь" + "οονα"
)


@functools.lru_cache(maxsize=2**16)
def plain(word: str) -> str:
    """Without case or accents, which print and OCR both lose."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFD", modern(word).casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.translate(_SAME_SHAPE) if any(map(str.isdigit, bare)) else bare


def outline(word: str) -> str:
    """What is left of a plain word when letters that OCR confuses count as one."""
    return word.replace("rn", "m").translate(_LOOK_ALIKE)


class Spellings:
    def __init__(self, words: Iterable[str], endings: Sequence[str], tolerant: bool) -> None:
        """The words are plain. With `tolerant`, any edit may be an error, not just a look-alike."""
        self._endings = sorted({"", *map(plain, endings)}, key=len, reverse=True)
        self._whole: dict[str, set[str]] = defaultdict(set)
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._outlines: dict[str, set[str]] = defaultdict(set)
        self._beginnings: dict[str, set[str]] = defaultdict(set)
        #: Of a word's first three triples, two errors leave one whole.
        self._by_triple: dict[str, set[str]] = defaultdict(set)
        for word in words:
            self._add(word, tolerant)
        self._ending_outlines = set(map(outline, self._endings))
        self._beginning_sizes = sorted(set(map(len, self._beginnings)))
        self.readings = functools.lru_cache(maxsize=2**16)(self._readings)

    def _add(self, word: str, tolerant: bool) -> None:
        self._whole[word].add(word)
        if word.endswith(ANY_ENDING):
            self._beginnings[outline(word[:-1])].add(word)
        elif len(stem := self._stem(word)) >= _SHORTEST_STEM and word.isalpha():
            self._stems[stem].add(word)
            self._outlines[outline(stem)].add(word)
        if tolerant and (letters := word.removesuffix(ANY_ENDING)).isalpha():
            for at in (
                range(0, 3 * _errors_allowed(letters) + 1, 3) if _errors_allowed(letters) else ()
            ):
                self._by_triple[letters[at : at + 3]].add(word)

    def _stem(self, word: str) -> str:
        stems = (word.removesuffix(ending) for ending in self._endings if word.endswith(ending))
        return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM), word)

    def _readings(self, printed: str) -> dict[str, int]:
        """The lexicon's words that it may be, each with the count of errors that this supposes."""
        word = plain(printed)
        found = dict(self._misread(word)) if len(word) >= _SHORTEST_LOOK_ALIKE else {}
        shape = outline(word)
        for size in self._beginning_sizes:
            for each in self._beginnings.get(shape[:size], ()):
                if (exact := word.startswith(each[:-1])) or size >= _SHORTEST_LOOK_ALIKE:
                    found[each] = int(not exact)
        for stem in _less_ending(word, self._endings):
            found |= dict.fromkeys(self._stems.get(stem, ()), 0)
        return found | dict.fromkeys(self._whole.get(word, ()), 0)

    def _misread(self, word: str) -> Iterator[tuple[str, int]]:
        triples = (
            self._by_triple.get(word[at : at + 3], ()) for at in range(min(len(word) - 2, 9))
        )
        for near in {each for words in triples for each in words}:
            if letters := near.removesuffix(ANY_ENDING) if near.endswith(ANY_ENDING) else "":
                sizes = range(len(letters) - 1, len(letters) + 2)
                errors = min(Levenshtein.distance(word[:size], letters) for size in sizes)
            elif Levenshtein.distance(word[: len(stem := self._stem(near))], stem) <= _FAR:
                forms = (near, *(stem + ending for ending in self._endings))
                kept = (form for form in forms if _errors_allowed(form))
                errors = min(Levenshtein.distance(word, form) for form in kept)
            else:
                continue
            if errors <= _errors_allowed(letters or near):
                yield near, errors
        for shape in _less_ending(outline(word), self._ending_outlines):
            for near in self._outlines.get(shape, ()):
                stem = self._stem(near)
                # Half of a short word's letters may look like others, but not all at once.
                errors = Levenshtein.distance(word[: len(stem)].replace("rn", "m"), stem)
                if errors <= len(near) // 4:
                    yield near, max(errors, 1)


def _errors_allowed(word: str) -> int:
    return (len(word) >= _LETTERS_FOR_ONE_ERROR) + (len(word) >= _LETTERS_FOR_TWO_ERRORS)


def _less_ending(word: str, endings: Iterable[str]) -> list[str]:
    return [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
