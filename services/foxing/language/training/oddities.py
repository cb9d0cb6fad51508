"""Right text with more of what looks wrong and is not: names, old spelling, verse and tables."""

import functools
import random
import re
from typing import NamedTuple

from foxing.language.lexicon import lexicon_of
from foxing.language.old_spelling import AGEING, rules
from foxing.language.plain import PlainText

_EARLY = {
    "en": r"(?<=[aeiolr])v(?=[aei])>u ^u(?=[nps])>v (?<=..[dknlmtprs])$>e (?<=..)y$>ie j>i ^v>u"
    r" (?<=.[^aeiou])i(?=[nmtd])>y (?<=.)ea>e (?<=.)ee>e ll>l (?<=.[aeiu])l$>ll ou(?=[nlr])>ow"
    r" (?<=..)ed$>'d (?<=[^e])s$>es an(?=[ctd])>aun ^en>in ([tnmprs])\1>\1 (?<=..)e(?=[flms].)>"
    r" (?<=...)er$>ar (?<=..)e$> (?<=.)ai>ay (?<=[aeiou])([tnd])(?=[ei])>\1\1 (?<=...)s$>th",
    "fr": r"(?<=[aeiou])v(?=[aeior])>u ^u(?=n)>v ^j>i é(?=.)>e è>e ^ét>est î>is és$>ez ^sav>sçav"
    r" è>é (?<=[iu])t(?=$|e)>ct ([nmltp])\1>\1 (?<=..)u$>eu en(?=[cdt].)>an (?<=.)i(?=[er])>y",
    "de": r"^u(?=n)>v (?<=[lnr])k>ck (?<=[lnr])z>tz (?<=[ae][iu])f>ff ei>ey (?<=n)d$>dt ä>e"
    r" (?<=[aeo])h(?=[lmnr])> (?<=[aeo])(?=[lm][et])>h (?<=[gbl])t$>et ck>k tz>z ie>i"
    r" (?<=..)in$>inn",
}
_ENDINGS = ("", "", "e", "s", "er", "en", "y", "in", "on", "ez", "ard", "et", "a", "i", "o", "ell")
_FIGURES = (
    *("{}", "{}", "{},", "{}.", "18{}", "{},{:03}", "{}.{}", "({})", "{}s.", "{}d.", "£{}"),
    *("{} fr.", "{}-{}", "{}°", "{}th", "§ {}", "p. {}", "II.", "XIV", "J. B.", "&c.", ". . ."),
    *("—", "{} kg", "No. {}"),
)
_WORD = re.compile(r"[^\W\d_]{2,}")


class _RareWords(NamedTuple):
    names: list[str]
    others: list[str]


def estranged(text: str, language: str, chance: random.Random) -> str:
    ageing = rules(AGEING[language]) if chance.random() < 0.3 else []
    if chance.random() < 0.16:
        ageing = rules(AGEING[language]) + rules(_EARLY[language])
    habits = [(*rule, chance.choice((0.1, 0.3, 1))) for rule in ageing if chance.random() < 0.7]
    names = chance.choices(_rare_words("en").names, k=chance.choice((3, 10, 100)))
    cast = [_invented(name, chance) for name in names]
    naming = chance.choice((0, 0.1, 0.4))
    rarity = chance.choice((0, 0, 0, 0.02, 0.06, 0.15, 0.3))
    heading = chance.choice((0, 0, 0, 0, 30, 50, 200))

    def word(match: re.Match[str]) -> str:
        text = match[0]
        if text.istitle() and len(text) > 3 and chance.random() < naming:
            return chance.choice(cast)
        if len(text) > 2 and chance.random() < rarity:
            rare = chance.choice(_rare_words(language).others)
            text = rare.capitalize() if text.istitle() else rare
        for pattern, replacement, share in habits:
            if chance.random() < share:
                text = pattern.sub(replacement, text)
        return text.upper() if match.start() < heading else text

    lines = _WORD.sub(word, PlainText(text).text).split("\n")
    if chance.random() < 0.05 + rarity:
        lines = [_as_verse(line, chance) for line in lines]
    if chance.random() < 0.15:
        share = chance.random() / 2
        lines = [_with_figures(each, chance) if chance.random() < share else each for each in lines]
    return "\n".join(lines)


@functools.cache
def _rare_words(language: str) -> _RareWords:
    lexicon = lexicon_of(language)
    assert lexicon
    words = [word for word, _ in lexicon.trie.entries() if len(word) > 2]
    capitals, costs = lexicon.capital_shares(words), lexicon.costs(words)
    names = (capitals > 0.9) & (costs > 13.5)
    # Short words are as common in a text as they are few in a lexicon.
    others = [
        word
        for word, capital, cost in zip(words, capitals, costs, strict=True)
        if 10 < cost < 17.5 and capital < 0.25 and len(word) > 3
        for _ in range(4 if cost < 14.5 and len(word) < 8 else 1)
    ]
    return _RareWords([w for w, name in zip(words, names, strict=True) if name], others)


def _as_verse(line: str, chance: random.Random) -> str:
    words = line.split(" ")
    for _ in range(chance.randrange(3)):
        words.insert(chance.randrange(len(words)), words.pop(chance.randrange(len(words))))
    line = " ".join(words)
    return line[:1].upper() + line[1:]


def _with_figures(line: str, chance: random.Random) -> str:
    words = line.split(" ")
    for _ in range(chance.randint(1, 5)):
        figures = (chance.randrange(10 ** chance.randint(1, 3)) for _ in range(2))
        words.insert(chance.randrange(len(words) + 1), chance.choice(_FIGURES).format(*figures))
    return " ".join(words)


def _invented(name: str, chance: random.Random) -> str:
    if chance.random() < 0.3:
        place = chance.randrange(1, len(name))
        vowel = name[place] in "aeiouy"
        letter = chance.choice("aeiouy" if vowel else "bcdfghklmnprstvz")
        name = name[:place] + letter + name[place + 1 :]
    return (name + chance.choice(_ENDINGS) * (chance.random() < 0.3)).capitalize()
