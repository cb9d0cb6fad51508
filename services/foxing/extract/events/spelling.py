"""Which of a lexicon's words a word of the text may be, given inflection and OCR errors."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from foxing.document.accents import unaccented
from foxing.extract.trained.spelling import modern

#: At the end of a lexicon's word, it stands for any letters.
ANY_ENDING = "*"

# A shorter stem takes no endings, and a shorter word no errors: they would be other words.
_SHORTEST_STEM, _SHORTEST_LOOK_ALIKE = 4, 5
_LETTERS_FOR_ONE_ERROR, _LETTERS_FOR_TWO_ERRORS = 7, 11
# Words whose stems differ by more are not worth comparing form by form.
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
    bare = unaccented(modern(word).casefold())
    return bare.translate(_SAME_SHAPE) if any(map(str.isdigit, bare)) else bare


def outline(word: str) -> str:
    """What is left of a plain word when letters that OCR confuses count as one."""
    return word.replace("rn", "m").translate(_LOOK_ALIKE)


class _Inflected:
    """Words by their stems."""

    def __init__(self, endings: Iterable[str]) -> None:
        self._endings = set(endings)
        self._stems: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, stem: str, word: str) -> None:
        self._stems[stem[: _SHORTEST_STEM - 1]].append((stem, word))

    def __getitem__(self, form: str) -> Iterator[str]:
        for stem, word in self._stems.get(form[: _SHORTEST_STEM - 1], ()):
            if form.startswith(stem) and form[len(stem) :] in self._endings:
                yield word


class Spellings:
    def __init__(self, words: Iterable[str], endings: Sequence[str], tolerant: bool) -> None:
        """The words are plain. With `tolerant`, any edit may be an error, not just a look-alike."""
        self._endings = sorted({"", *map(plain, endings)}, key=len, reverse=True)
        self._stems = {word: self._stem(word) for word in words}
        self._forms = _Inflected(self._endings)
        self._outlines = _Inflected(map(outline, self._endings))
        self._beginnings: dict[str, set[str]] = defaultdict(set)
        #: A word has one triple more than it may have errors, so one of them stays whole.
        self._by_triple: dict[str, list[str]] = defaultdict(list)
        for word, stem in self._stems.items():
            self._add(word, stem, tolerant)
        self._beginning_sizes = sorted(set(map(len, self._beginnings)))
        self.readings = functools.lru_cache(maxsize=2**16)(self._readings)

    def _add(self, word: str, stem: str, tolerant: bool) -> None:
        letters = word.removesuffix(ANY_ENDING)
        if letters != word:
            self._beginnings[outline(letters)].add(word)
        elif len(stem) >= _SHORTEST_STEM and word.isalpha():
            self._forms.add(stem, word)
            self._forms.add(word, word)
            self._outlines.add(outline(stem), word)
        if tolerant and letters.isalpha() and (errors := _errors_allowed(letters)):
            for at in range(0, 3 * errors + 1, 3):
                self._by_triple[letters[at : at + 3]].append(word)

    def _stem(self, word: str) -> str:
        stems = (word.removesuffix(ending) for ending in self._endings if word.endswith(ending))
        return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM), word)

    def _readings(self, printed: str) -> dict[str, int]:
        """The lexicon's words that it may be, each with the count of errors that this supposes."""
        word = plain(printed)
        shape = outline(word)
        found: dict[str, int] = {}
        if len(word) >= _SHORTEST_LOOK_ALIKE:
            found.update(self._edited(word))
            found.update(self._look_alike(word, shape))
        for size in self._beginning_sizes:
            for each in self._beginnings.get(shape[:size], ()):
                if (exact := word.startswith(each[:-1])) or size >= _SHORTEST_LOOK_ALIKE:
                    found[each] = int(not exact)
        for each in self._forms[word]:
            found[each] = 0
        if word in self._stems:
            found[word] = 0
        return found

    def _edited(self, word: str) -> Iterator[tuple[str, int]]:
        for at in range(min(len(word) - 2, 9)):
            for near in self._by_triple.get(word[at : at + 3], ()):
                letters = near.removesuffix(ANY_ENDING)
                stem = self._stems[near] if letters == near else letters
                if Levenshtein.distance(word[: len(stem)], stem) > _FAR:
                    continue
                if letters == near:
                    forms = filter(_errors_allowed, (near, *(stem + e for e in self._endings)))
                    errors = min(Levenshtein.distance(word, form) for form in forms)
                else:
                    # Another last letter is another word of the same root, and no error.
                    heads = (word[:size] for size in range(len(stem) - 1, len(stem) + 2))
                    alike = (head for head in heads if head[-1] == stem[-1])
                    errors = min((Levenshtein.distance(h, stem) for h in alike), default=_FAR)
                if errors <= _errors_allowed(letters):
                    yield near, errors

    def _look_alike(self, word: str, shape: str) -> Iterator[tuple[str, int]]:
        for near in self._outlines[shape]:
            stem = self._stems[near]
            # Most of a word's letters look like others, but they are not all misread at once.
            errors = Levenshtein.distance(word[: len(stem)].replace("rn", "m"), stem)
            if errors <= (len(near) + 1) // 4:
                yield near, max(errors, 1)


def _errors_allowed(word: str) -> int:
    return (len(word) >= _LETTERS_FOR_ONE_ERROR) + (len(word) >= _LETTERS_FOR_TWO_ERRORS)
