"""Takes a name apart: titles, forenames and surname, or a place and the words around it."""

import functools
import re
from typing import NamedTuple

from foxing.extract.linking import vocabulary
from foxing.extract.linking.kinds import Kind
from foxing.extract.linking.spelling import WORD, key_of

# Anything longer is a sentence, of which only the beginning can be a name.
_LONGEST = 200
_CLAUSES = re.compile(r"[,;(]")
_NUMERAL = re.compile(r"[IVX]+|Ier|\d+\w{0,2}")
_HONORIFICS = vocabulary.MASCULINE | vocabulary.FEMININE
_TITLES = _HONORIFICS | vocabulary.HIGH_TITLES | vocabulary.OTHER_TITLES
_BEFORE_PLACES = vocabulary.ARTICLES | vocabulary.PLACE_WORDS


class Name(NamedTuple):
    """Every part is a key."""

    whole: str
    words: tuple[str, ...]
    #: The words of the name proper: "charles de gaulle" in "le général Charles de Gaulle".
    core: tuple[str, ...]
    forenames: tuple[str, ...] = ()
    surname: str = ""
    titles: frozenset[str] = frozenset()

    @property
    def sex(self) -> str:
        """As its honorific tells: "f", "m" or ""."""
        if self.titles & vocabulary.FEMININE:
            return "f"
        # Outside French, the M of "M. Dunbar" is an initial.
        return "m" if self.titles & vocabulary.MASCULINE - {"m"} else ""

    def short_forms(self) -> set[str]:
        """What else its bearer may be called."""
        return {key for key in ("".join(self.core), self.surname) if len(key) > 2} - {self.whole}


@functools.lru_cache(maxsize=2**14)
def parse_name(text: str, kind: Kind) -> Name:
    clauses = [words for part in _CLAUSES.split(text[:_LONGEST]) if (words := WORD.findall(part))]
    keys = tuple(key for words in clauses for word in words if (key := key_of(word)))
    if kind != Kind.PER or not clauses:
        core = _without_lead(clauses[0], kind) if clauses else []
        return Name("".join(keys), keys, tuple(map(key_of, core)))
    # In "the chairman of the Board, Mr. Reid", the honorific shows where the name is.
    found = [_personal(words) for words in clauses]
    core, titles = max(found, key=lambda each: (bool(each[0]), bool(each[1] & _HONORIFICS)))
    proper = [key for word in core if (key := key_of(word)) and not _is_particle(word)]
    # Louis XIV has no surname.
    if not proper or (len(core) > 1 and _NUMERAL.fullmatch(core[-1])):
        proper = [""]
    return Name(
        "".join(keys), keys, tuple(map(key_of, core)), tuple(proper[:-1]), proper[-1], titles
    )


def _without_lead(words: list[str], kind: Kind) -> list[str]:
    lead = _BEFORE_PLACES if kind == Kind.LOC else vocabulary.ARTICLES
    return next((words[at:] for at, word in enumerate(words) if key_of(word) not in lead), words)


def _personal(words: list[str]) -> tuple[list[str], frozenset[str]]:
    """The words of the name in one clause, and the titles before it."""
    while len(words) > 1 and key_of(words[-1]) in vocabulary.AFTER_NAMES:
        words = words[:-1]
    cased = not all(word.islower() for word in words)
    name: list[str] = []
    titles = set()
    for at, word in enumerate(words, 1):
        key, last = key_of(word), at == len(words)
        small = cased and word.islower()
        # Mr. King bears a title as his name, and the M of John M. Reid is an initial.
        if _is_title(key) and not (last and at > 1 and not small) and not (name and len(key) < 3):
            if name and (last or words[at] == "of"):
                break
            titles.add(key)
            name = []
        elif not small or (name and (_is_particle(word) or last)):
            name.append(word)
        elif name:
            break
    return name, frozenset(titles)


def _is_title(key: str) -> bool:
    return key in _TITLES or key.endswith(vocabulary.TITLE_ENDINGS)


def _is_particle(word: str) -> bool:
    return key_of(word) in vocabulary.PARTICLES and (len(word) > 1 or word.islower())
