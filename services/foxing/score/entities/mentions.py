"""The tokens of a gold corpus and a response side by side, and the mentions that each spells."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from foxing.document.formats.corpus.table import Table, Token
from foxing.document.formats.mentions import NIL
from foxing.document.tags import OUTSIDE, chunks_of, common_type, split_tag
from foxing.errors import BadItem
from foxing.score.entities.matching import Labelled

_NOISE = re.compile(r"\bLED(\d+(?:\.\d+)?)")


class Word(NamedTuple):
    text: str
    tag: str
    #: The cell as written: links, with "|" between them. Empty where there is none.
    link: str


class Pair(NamedTuple):
    gold: Word
    found: Word
    #: How far the gold mention's OCR is from its transcription, where the corpus says.
    noise: float | None


def paired_documents(gold: Table, response: Table) -> Iterator[list[Pair]]:
    """The gold's documents decide, as a response need not mark any."""
    found = iter(_scored(response, response.tokens()))
    for article in gold.articles:
        pairs = []
        for token in _scored(gold, article.tokens):
            other = next(found, None)
            if other is None:
                raise BadItem(f"The response ends before line {token.line + 1} of the gold.")
            # Tools that write tables double a quote, or take "_" for an empty cell.
            if other.text != token.text and any(map(str.isalnum, token.text)):
                raise BadItem(
                    f"The tokens differ: line {token.line + 1} of the gold has {token.text!r}, "
                    f"and line {other.line + 1} of the response has {other.text!r}."
                )
            noise = _NOISE.search(token.cells[-1]) if gold.columns else None
            pairs.append(Pair(_word(token), _word(other), noise and float(noise[1])))
        yield pairs
    if extra := next(found, None):
        raise BadItem(f"The gold ends before line {extra.line + 1} of the response.")


def _scored(table: Table, tokens: list[Token]) -> list[Token]:
    """HIPE's scorer drops tokens with a #, and responses to its tasks may lack them."""
    return [token for token in tokens if "#" not in token.text] if table.columns else tokens


def _word(token: Token) -> Word:
    return Word(token.text, token.tag, "|".join(token.links()).upper())


def typed_mentions(words: Sequence[Word]) -> list[Labelled]:
    chunks = chunks_of(_plain_tag(word.tag) for word in words)
    return [_mention(words, start, end, [kind]) for start, end, kind in chunks]


def _mention(words: Sequence[Word], start: int, end: int, labels: list[str]) -> Labelled:
    return Labelled(start, end, " ".join(word.text for word in words[start:end]), tuple(labels))


def _plain_tag(tag: str) -> str:
    """As IOB2: to the scorer, an E or S does not keep a following I from going on."""
    position, kind = split_tag(tag)
    return f"{'B' if position in 'BSU' else 'I'}-{common_type(kind)}" if kind else OUTSIDE


def timeless(words: Sequence[Word]) -> list[Word]:
    """A date has no link, so systems are not asked to say so."""
    return [
        word._replace(link=NIL) if _plain_tag(word.tag)[2:] == "TIME" else word for word in words
    ]


def linked_mentions(words: Sequence[Word], by_runs: bool) -> list[Labelled]:
    """A mention is a run of one link. Unless `by_runs`, it also ends where its entity does."""
    entity_of = [0] * len(words) if by_runs else list(range(len(words)))
    for start, end, *_ in [] if by_runs else typed_mentions(words):
        entity_of[start:end] = [start] * (end - start)
    mentions = []
    for (_, link), run in itertools.groupby(
        range(len(words)), lambda n: (entity_of[n], words[n].link)
    ):
        if link:
            places = list(run)
            mentions.append(_mention(words, places[0], places[-1] + 1, link.split("|")))
    return mentions


def ranked(mentions: Sequence[Labelled], depth: int, main_ids: Mapping[str, str]) -> list[Labelled]:
    return [
        mention._replace(labels=tuple(main_ids.get(link, link) for link in mention.labels[:depth]))
        for mention in mentions
    ]
