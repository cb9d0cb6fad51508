"""Misreads right text at random, each page in a few ways of its own, as real engines do."""

import math
import random
import string

from foxing.document.channel import patterns
from foxing.document.misreading import Habits, edits_of
from foxing.language.misreadings import Chances

_SPECKS = "|^■•~_\\*'.,-;:!«»\"iIl1j"
_GARBLE = string.ascii_lowercase + "iiillrrttnn" + "ISMNHB1^«»*'.,;:!()"


class Misreader:
    def __init__(self, chances: Chances, rates: tuple[float, float]) -> None:
        """Each text's error rate is drawn from between the two."""
        self._rates = rates
        self._edits = edits_of(chances)

    def __call__(self, text: str, chance: random.Random) -> str:
        rate = math.exp(chance.uniform(*map(math.log, self._rates)))
        habits = self._habits(text, chance)
        scale = habits.scale_for(text, rate)
        garbling, specks = (rate * chance.choice((0, 0, 0.2, 0.6)) for _ in range(2))
        losing = rate * chance.choice((0, 0, 0.1))
        lines = []
        for line in text.split("\n"):
            # Damage comes in patches.
            harm = chance.gammavariate(2, 0.5)
            words = []
            for word in line.split(" "):
                here = harm * chance.gammavariate(1, 1)
                if chance.random() < garbling * here:
                    words.append(_garbled(word, chance) + " ")
                elif chance.random() >= losing * here:
                    words.append(habits.misread(word + " ", scale * here, chance))
                if chance.random() < specks * here:
                    words.append(chance.choice(_SPECKS) + chance.choice((" ", " ", "")))
            read = "".join(words).strip()
            if chance.random() < 6 * specks * harm:
                read = f"{chance.choice(_SPECKS)} {read}"
            if chance.random() < 3 * rate:
                read = _with_lost_hyphen(read, chance)
            lines.append(read)
        return "\n".join(lines)

    def _habits(self, text: str, chance: random.Random) -> Habits:
        """Lopsided weights, and a few edits that the channel has never seen."""
        evenness = chance.choice((0.08, 0.2, 0.6, 2))
        flatness = chance.uniform(0.5, 1)
        habits = {
            printed: (
                list(self._edits[printed][0]),
                [
                    (1000 * p) ** flatness * chance.gammavariate(evenness, 1 / evenness) + 1e-9
                    for p in self._edits[printed][1]
                ],
            )
            for printed in sorted({"", *patterns(text)} & self._edits.keys())
        }
        if "" in habits:
            habits[""] = habits[""][0], [0.3 * w for w in habits[""][1]]
        for letter in chance.choices([c for c in text if c.isalpha()] or "e", k=12):
            reads, weights = habits.setdefault(letter, ([], []))
            reads.append(chance.choice(_GARBLE))
            weights.append(chance.expovariate(1.0))
        return Habits(habits)


def _garbled(word: str, chance: random.Random) -> str:
    return "".join(
        letter if chance.random() < 0.35 else "".join(chance.choices(_GARBLE + "  ", k=size))
        for letter, size in zip(word, chance.choices((0, 1, 1, 1, 2), k=len(word)), strict=True)
    )


def _with_lost_hyphen(line: str, chance: random.Random) -> str:
    """The line's last word, broken as if across lines, with its hyphen lost or misread."""
    last = line.rpartition(" ")[2]
    if len(last) < 6 or not last.isalpha():
        return line
    cut = len(line) - chance.randint(2, len(last) - 2)
    return f"{line[:cut]}{chance.choice(('', '', '', '.', '»', '*'))}\n{line[cut:]}"
