"""Repairs that no word list suggests: specks, figures, stops, and spaces beside signs."""

import re

from foxing.document.corrections import Change
from foxing.language.model import Trait
from foxing.language.passage import Passage
from foxing.language.shapes import is_stray
from foxing.language.suggestions import Edit, Suggestion

_SPECK, _FIGURE, _OTHER_STOP = 7.0, 5.0, 4.0
_FIGURES = dict(zip("OolIiS", "001115", strict=True))
_MISREAD_NUMBER = re.compile(r"\W{0,2}(?=\w*\d\w*\d)[\dlIS][\dOolIiS]{0,8}[\dOIS]\W{0,2}")
_STOPS = ".,;:"
_DOUBLED_STOP = re.compile(r"(?<=\w)(?:,[.,']|\.\.|[;:][.,])$")
_COMMON = 6.0

# Each of these rules is a pattern, and what replaces it.
_SPACED_STOP = re.compile(r"(?<=\w) (?=[.,](?:\s|$)(?![.,]))"), ""
_SPACED_MARK = re.compile(r"(?<=\w) (?=[;:!?](?:\s|$))|(?<=„) (?=\w)"), ""
_LOW_QUOTE = re.compile(r"(?<!\S),,(?=\w)"), "„"
#: Where every sign was made a word of its own.
_TOKENISED = (
    re.compile(
        r"(?<=[\w)]) (?=[.,)](?:\s|$)(?!\.))|(?<=\() (?=\w)|(?<=\w) (?=['’] \w)|(?<=\w ['’]) (?=\w)"
    ),
    "",
)
_LOST_SPACE = re.compile(r"(?<=[a-zß-ÿ]{3}),(?=[^\W\d_]{3})"), ", "
_RULES = {"en": [_SPACED_STOP], "de": [_SPACED_STOP, _SPACED_MARK, _LOW_QUOTE]}
_RULE_CONFIDENCE = 0.9


def sign_repairs(passage: Passage, place: int) -> list[Suggestion]:
    token = passage.tokens[place]
    if len(token) > 1 and token.isalpha():
        return []
    if _is_speck(passage, place):
        return [Suggestion("", (Edit(0, token, "", _SPECK),))]
    edits = tuple(Edit(n, c, _FIGURES[c], _FIGURE) for n, c in enumerate(token) if c in _FIGURES)
    if edits and _MISREAD_NUMBER.fullmatch(token):
        return [Suggestion("".join(_FIGURES.get(c, c) for c in token), edits)]
    last = len(token) - 1
    if _DOUBLED_STOP.search(token):
        return [Suggestion(token[:last], (Edit(last, token[last], "", _OTHER_STOP),))]
    return [
        Suggestion(token[:last] + stop, (Edit(last, token[last], stop, _OTHER_STOP),))
        for stop in _other_stops(passage, place)
    ]


def _is_speck(passage: Passage, place: int) -> bool:
    token = passage.tokens[place]
    first, last = passage.starts_line[place : place + 2]
    if len(token) > 2 or (first and last):
        return False
    after_a_stop = passage.tokens[place - 1][-1] in _STOPS and token != passage.tokens[place - 1]
    return (
        all(map(is_stray, token))
        or (token in (*_STOPS, "'", "!") and (first or after_a_stop))
        or (token in ("i", "j", "l", "'") and (first or last))
    )


def _other_stops(passage: Passage, place: int) -> list[str]:
    """A sentence does not start with a small letter, and a capital on a common word starts one."""
    token = passage.tokens[place]
    if token[-1] not in ".," or not token[:-1].isalpha() or place + 1 == len(passage.tokens):
        return []
    following, traits = passage.tokens[place + 1], passage.scored.traits
    if following[0].islower():
        stops = [","] if token[-1] == "." and len(token) > 4 else []
        return (
            [*stops, ""]
            if traits[place, Trait.LEXICON_COST] < _COMMON and len(token) > 2
            else stops
        )
    opens = following.istitle() and traits[place + 1, Trait.CAPITAL_SHARE] < 0.1
    return ["."] if token[-1] == "," and opens else []


def with_spacing(printed: str, language: str, changes: list[Change]) -> list[Change]:
    """The changes in order, with those that mend the spaces beside signs.

    French print sets signs apart and typists often left no space after a comma, so each rule holds
    only where the text's own habit is otherwise.
    """
    rules = [*_RULES.get(language, ())]
    if len(re.findall(r"\w \.\s", printed)) > len(re.findall(r"\w\.\s", printed)):
        rules.append(_TOKENISED)
    if printed.count(", ") > 8 * len(_LOST_SPACE[0].findall(printed)):
        rules.append(_LOST_SPACE)
    ruled = [
        Change(match.start(), match.end(), replacement, _RULE_CONFIDENCE)
        for pattern, replacement in rules
        for match in pattern.finditer(printed)
    ]
    apart: list[Change] = []
    for change in sorted(changes + ruled):
        # A speck takes a space with it, which a rule or the next speck may want too.
        if not apart or apart[-1].end <= change.start:
            apart.append(change)
    return apart
