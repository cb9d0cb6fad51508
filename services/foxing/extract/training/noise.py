"""Puts OCR errors into tagged words: those that a confusion model saw, and others."""

import random
import string

from foxing.document.misreading import Habits, edits_of
from foxing.document.tags import OUTSIDE, chunks_of
from foxing.extract.tagging import word_spans
from foxing.extract.training.passages import Passage
from foxing.language.misreadings import Chances

_CLEAN_SHARE = 1 / 3
_ERROR_RATES = (0.03, 0.12)
# Real errors crowd into some words. The lower this shape of a gamma distribution, the more so.
_EVENNESS = 1.5
_MARKS = "...,,,--''" + string.punctuation + "■•«»©°"


class Noise:
    def __init__(self, chances: Chances, stray_share: float) -> None:
        """That share of the errors is at random, so that a tagger learns more than one list."""
        self._stray_share = stray_share
        self.chances = {edit: chances[edit] for edit in chances if "\n" not in "".join(edit)}
        self._habits = Habits(edits_of(self.chances))

    def __call__(self, passage: Passage, chance: random.Random) -> Passage:
        """Some passages stay clean, so that clean text is read no worse."""
        if chance.random() < _CLEAN_SHARE:
            return passage
        return self.at_rate(passage, chance.uniform(*_ERROR_RATES), chance)

    def at_rate(self, passage: Passage, rate: float, chance: random.Random) -> Passage:
        """`rate` counts errors for each character. Words may split, merge or vanish."""
        text = " ".join(passage.words)
        scale = self._habits.scale_for(text, rate * (1 - self._stray_share))
        letters = [*filter(str.isalpha, text), *string.digits]
        spaced = []
        for word in passage.words:
            harm = chance.gammavariate(_EVENNESS, 1 / _EVENNESS)
            read = self._habits.misread(f"{word} ", scale * harm, chance)
            # Engines have no dictionary for names, and small marks fade first.
            straying = rate * self._stray_share * harm * (0.8 if word.islower() else 2)
            spaced.append(
                "".join(
                    _stray(each, letters, chance) if chance.random() < straying else each
                    for each in read
                )
            )
        return _split_again(spaced, passage)


def _stray(printed: str, letters: list[str], chance: random.Random) -> str:
    """An error that any engine might make."""
    mark, letter = chance.choice(_MARKS), chance.choice(letters)
    if printed == " ":
        errors = {" ": 8, "": 3, mark: 1, f"{mark} ": 1.5, f" {mark} ": 1, f" {mark}": 1}
    elif not printed.isalnum():
        errors = {"": 4, mark: 6, letter: 0.5}
    else:
        errors = {"": 3, printed + letter: 1, f"{printed} ": 0.5, mark: 1.5, letter: 7}
        errors |= {printed.lower(): 7, letter.upper(): 9} if printed.isupper() else {}
        errors.setdefault(printed.upper(), 0.7)
    return chance.choices(list(errors), list(errors.values()))[0]


def _split_again(spaced: list[str], clean: Passage) -> Passage:
    text = "".join(spaced)
    owners = [index for index, word in enumerate(spaced) for _ in word]
    # For each word, the first word of its mention.
    heads: list[int] = []
    for index, tag in enumerate(clean.tags):
        heads.append(heads[-1] if heads and tag.startswith("I-") else index)
    words, tags, specks, previous = [], [], [], -1
    for start, end in word_spans(text):
        merged = range(owners[start], owners[end - 1] + 1)
        owner = next((at for at in merged if clean.tags[at] != OUTSIDE), merged[0])
        tag = clean.tags[owner]
        if tag[1:2] == "-":
            tag = ("I" if heads[owner] == previous else "B") + tag[1:]
        words.append(text[start:end])
        tags.append(tag)
        specks.append(clean.words[owner][0].isalnum() and not text[start].isalnum())
        previous = heads[owner]
    return Passage(words, _without_specks(tags, specks), clean.source) if words else clean


def _without_specks(tags: list[str], specks: list[bool]) -> list[str]:
    """A stray mark before or after a name is no part of it."""
    trimmed = list(tags)
    for start, end, kind in chunks_of(tags):
        if tags[start].startswith("B-") and (
            kept := [at for at in range(start, end) if not specks[at]]
        ):
            trimmed[start : kept[0] + 1] = [*[OUTSIDE] * (kept[0] - start), f"B-{kind}"]
            trimmed[kept[-1] + 1 : end] = [OUTSIDE] * (end - kept[-1] - 1)
    return trimmed
