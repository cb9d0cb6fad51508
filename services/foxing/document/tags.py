"""Between a tag for each token and the mentions that the tags spell."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

Scheme = Literal["IOB1", "IOB2", "IOBES"]
OUTSIDE = "O"

_OPENS, _CLOSES = frozenset("BSU"), frozenset("ESUL")
_NO_MENTION = frozenset({OUTSIDE, "o", "_", "-", ""})
_TYPE_NAMES = {"PERS": "PER", "PERSON": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG"}


class Chunk(NamedTuple):
    """A mention, counted in tokens. The end is exclusive."""

    start: int
    end: int
    type: str


def common_type(label: str) -> str:
    """Foxing's name for a corpus's or a model's type: `pers` and `PERSON` are both `PER`."""
    return _TYPE_NAMES.get(label.upper(), label.upper())


def split_tag(tag: str) -> tuple[str, str]:
    """Its position letter and its type, which is empty outside a mention."""
    if tag in _NO_MENTION:
        return OUTSIDE, ""
    return (tag[0].upper(), tag[2:]) if tag[1:2] in ("-", "_") else ("I", tag)


def chunks_of(tags: Iterable[str]) -> Iterator[Chunk]:
    """From IO, IOB1, IOB2, IOBES or BILOU tags."""
    start, current, at = 0, "", -1
    for at, tag in enumerate(tags):
        position, kind = split_tag(tag)
        if position in _OPENS or kind != current:
            if current:
                yield Chunk(start, at, current)
            start, current = at, kind
        if current and position in _CLOSES:
            yield Chunk(start, at + 1, current)
            current = ""
    if current:
        yield Chunk(start, at + 1, current)


def tags_of(chunks: Iterable[Chunk], length: int, scheme: Scheme = "IOB2") -> list[str]:
    """The chunks come in order and do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, kind in chunks:
        tags[start:end] = [f"I-{kind}"] * (end - start)
        if scheme != "IOB1" or (start and split_tag(tags[start - 1])[1] == kind):
            tags[start] = f"B-{kind}"
        if scheme == "IOBES":
            tags[end - 1] = f"{'E' if end - start > 1 else 'S'}-{kind}"
    return tags


def scheme_of(tags: Sequence[str]) -> Scheme:
    if any(split_tag(tag)[0] in _CLOSES for tag in set(tags)):
        return "IOBES"
    # Real IOB2 files have a few mentions that begin with I by mistake.
    openings = [split_tag(tags[chunk.start])[0] for chunk in chunks_of(tags)]
    return "IOB1" if 2 * openings.count("I") > len(openings) else "IOB2"
