"""What sort of thing an entry or a mention is."""

import enum
import functools
import re


class Kind(enum.IntFlag):
    """An entry may be of several: a university is a body and a place."""

    UNKNOWN = 0
    PER = 1
    LOC = 2
    ORG = 4
    #: Newspapers and other periodicals.
    PROD = 8
    OTHER = 16


#: Types of mention that name no entry.
UNNAMED = frozenset({"TIME", "DATE"})

_NOUNS = {
    Kind.PER: """per pers person persons people human personal actor actress writer poet author
        politician statesman painter composer singer musician philosopher scientist king queen
        emperor monarch personne mensch""",
    Kind.LOC: """loc location place places gpe geographic geographical city town village hamlet
        settlement municipality commune comune parish borough suburb neighborhood quarter capital
        state country nation republic kingdom empire duchy colony territory territorial province
        region county canton department district prefecture oblast area seat continent island
        islands archipelago peninsula cape headland mountain mountains hill volcano valley pass
        glacier desert forest river lake sea ocean bay gulf strait canal port street road square
        bridge building castle palace church cathedral station airport park site lieu ville ort
        stadt""",
    Kind.ORG: """org organization organisation corporate body business enterprise company firm
        manufacturer publisher bank airline label agency party union association society club team
        league federation university college school academy institute institution museum library
        parliament legislature house council assembly court ministry government army navy force
        forces unit band group orchestra alliance körperschaft""",
    Kind.PROD: "prod humanprod newspaper magazine periodical journal zeitung",
}
_KIND_OF_NOUN = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_END_OF_HEAD = re.compile(r"[,;(]| (?:of|in|by|with|from|for|on|and|located|based) ")


@functools.lru_cache(maxsize=2**14)
def kind_of(phrase: str) -> Kind:
    """Of a label such as `PER`, or a class such as `rural municipality of Poland`, by its head."""
    head = re.findall(r"[^\W\d_]+", _END_OF_HEAD.split(phrase.casefold(), maxsplit=1)[0])
    if head[-1:] in (["entity"], ["name"]) and head[0] not in ("family", "male", "female"):
        head.pop()
    return _KIND_OF_NOUN.get(head[-1], Kind.UNKNOWN) if head else Kind.UNKNOWN
