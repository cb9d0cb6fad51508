"""Words as a model sees them: in modern letters, and as rows of character numbers."""

import functools
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

#: A longer word keeps its beginning and its end.
WORD_WIDTH = 16
#: The numbers below the first character's.
PADDING, UNKNOWN, WORD_EDGE, FIRST_CHARACTER = range(4)

_PLAIN = str.maketrans(
    {"\u0364": "\u0308", "ꝛ": "r", "ꝫ": "z", "ʒ": "z", "ı": "i", "œ": "oe", "Œ": "Oe"}
    | dict.fromkeys("‘’‚‛`´ʼ", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u2010\u2011–—―\u2e17¬", "-")
)


@functools.lru_cache(maxsize=2**16)
def modern(word: str) -> str:
    """Without long s, ligatures, the small e over vowels, or typographic quotes and dashes."""
    return unicodedata.normalize("NFKC", word.translate(_PLAIN))


def uncapitalized(word: str) -> str:
    """Encoders know `London` and shred `LONDON`. The characters still show the capitals."""
    return word.capitalize() if len(word) > 3 and word.isupper() else word


class Speller:
    def __init__(self, characters: str) -> None:
        self._numbers = {letter: at for at, letter in enumerate(characters, FIRST_CHARACTER)}
        self._row = functools.lru_cache(maxsize=2**16)(self._spell)

    def __call__(self, words: Sequence[str]) -> NDArray[np.int32]:
        """[words, WORD_WIDTH + 1]. The last column is the word's shape."""
        rows = b"".join(map(self._row, words))
        return np.frombuffer(rows, np.int32).reshape(len(words), WORD_WIDTH + 1)

    def _spell(self, word: str) -> bytes:
        half = (WORD_WIDTH - 2) // 2
        kept = word if len(word) <= 2 * half else word[:half] + word[-half:]
        row = [WORD_EDGE, *(self._numbers.get(letter, UNKNOWN) for letter in kept), WORD_EDGE]
        row += [PADDING] * (WORD_WIDTH - len(row))
        return np.array([*row, shape(word)], np.int32).tobytes()


SHAPES = 9


def shape(word: str) -> int:
    """Its pattern of capitals and digits, from 1 to SHAPES - 1."""
    tests = (
        word.isdigit(),
        any(map(str.isdigit, word)),
        word.islower(),
        word.isupper() and len(word) == 1,
        word.isupper(),
        word[:1].isupper(),
        any(map(str.isalpha, word)),
        True,
    )
    return tests.index(True) + 1
