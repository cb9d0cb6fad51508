"""Puts OCR errors into tagged words, as often in proportion as a confusion model saw them."""

import random
import unicodedata
from collections import defaultdict

from foxing.document.confusions import ConfusionModel
from foxing.document.tags import OUTSIDE
from foxing.errors import WrongCall
from foxing.extract.tagging import word_spans
from foxing.extract.trained.spelling import modern
from foxing.extract.training.passages import Passage

_CLEAN_SHARE = 0.55
_ERROR_RATES = (0.01, 0.10)


class Noise:
    def __init__(self, model: ConfusionModel) -> None:
        #: For each pattern: how it is misread, and how likely each misreading is.
        self._errors: dict[str, tuple[list[str], list[float]]] = defaultdict(lambda: ([], []))
        for pattern, output in model.counts:
            if modern(pattern) != modern(output) and "\n" not in pattern + output:
                outputs, chances = self._errors[modern(pattern)]
                outputs.append(modern(output))
                # A pattern that was seen once and misread once is not always misread.
                count = model.counts[pattern, output]
                chances.append(min(model.probability(pattern, output), count / 200))
        self._rates = {pattern: sum(chances) for pattern, (_, chances) in self._errors.items()}
        if not self._rates:
            raise WrongCall("The confusion model holds no errors to learn from.")

    def __call__(self, passage: Passage, chance: random.Random) -> Passage:
        """Over half of the passages stay clean, so that clean text is read no worse."""
        if chance.random() < _CLEAN_SHARE:
            return passage
        return self.at_rate(passage, chance.uniform(*_ERROR_RATES), chance)

    def at_rate(self, passage: Passage, rate: float, chance: random.Random) -> Passage:
        """`rate` counts errors for each character. Words may split, merge or vanish."""
        spaced = [f"{word} " for word in passage.words]
        places = [
            (index, at, pattern, weight)
            for index, word in enumerate(spaced)
            for at in range(len(word))
            for pattern in dict.fromkeys(word[at : at + size] for size in range(4))
            if (weight := self._rates.get(self._known(pattern)))
        ]
        if not places:
            return passage
        count = int(rate * sum(map(len, spaced)) + chance.random())
        drawn = chance.choices(places, [weight for *_, weight in places], k=count)
        for index, at, pattern, _ in sorted(set(drawn), reverse=True):
            output = chance.choices(*self._errors[self._known(pattern)])[0]
            spaced[index] = spaced[index][:at] + output + spaced[index][at + len(pattern) :]
        return _split_again(spaced, passage)

    def _known(self, pattern: str) -> str:
        """An accented letter that the model never met errs as its bare letter does."""
        if len(pattern) != 1 or pattern in self._rates:
            return pattern
        return unicodedata.normalize("NFD", pattern)[0]


def _split_again(spaced: list[str], clean: Passage) -> Passage:
    text = "".join(spaced)
    owners = [index for index, word in enumerate(spaced) for _ in word]
    # For each word, the first word of its mention.
    heads: list[int] = []
    for index, tag in enumerate(clean.tags):
        heads.append(heads[-1] if heads and tag.startswith("I-") else index)
    words, tags, previous = [], [], -1
    for start, end in word_spans(text):
        merged = range(owners[start], owners[end - 1] + 1)
        owner = next((at for at in merged if clean.tags[at] != OUTSIDE), merged[0])
        tag = clean.tags[owner]
        if tag[1:2] == "-":
            tag = ("I" if heads[owner] == previous else "B") + tag[1:]
        words.append(text[start:end])
        tags.append(tag)
        previous = heads[owner]
    return Passage(words, tags, clean.source) if words else clean
