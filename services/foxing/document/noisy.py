"""An annotated text beside what an engine read from it, and its labels carried across."""

import functools
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

import regex

from foxing.document.projection import Projection, Span
from foxing.document.spacing import IDEOGRAPH
from foxing.v1.document_pb2 import Argument, Document, Entity
from foxing.v1.score_pb2 import Alignment, Block

#: In an exported corpus, it stands for a mention of which nothing was read.
LOST = "\ufffd"

_LETTER = rf"[\w--{IDEOGRAPH}]"
_WORD = regex.compile(rf"(?V1){_LETTER}+|(?!\s)\X")
_WITHIN_WORD = regex.compile(rf"(?V1)(?<={_LETTER}){_LETTER}")
_UNSPACED = regex.compile(r"\S+")


class Tokens(Sequence[Span]):
    """A text's tokens, in order."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = list(spans)
        self._starts = [start for start, _ in self._spans]
        self._ends = [end for _, end in self._spans]

    @classmethod
    def of_words(cls, text: str) -> "Tokens":
        """For a corpus that has no tokens of its own."""
        return cls(match.span() for match in _WORD.finditer(text))

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, index: int) -> Span:  # type: ignore[override]
        return self._spans[index]

    def touched(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def span_of(self, tokens: range) -> Span:
        return self._starts[tokens[0]], self._ends[tokens[-1]]

    def share_out(self, spans: Iterable[Span | None]) -> Iterator[range]:
        """The tokens of each span, or none. A token that two touch goes to the first."""
        taken = bytearray(len(self))
        for span in spans:
            free = [at for at in self.touched(*span) if not taken[at]] if span else []
            count = next((n for n, at in enumerate(free) if at != free[0] + n), len(free))
            own = range(free[0], free[0] + count) if free else range(0)
            taken[own.start : own.stop] = b"\1" * count
            yield own


class NoisyText:
    """`text` is what was read from `source`. Its tokens may split, merge or lack the source's."""

    def __init__(self, source: str, source_tokens: Tokens, alignment: Alignment) -> None:
        self.source, self.source_tokens = source, source_tokens
        self.alignment, self.text = alignment, alignment.output
        self._projection = Projection(alignment, source, self.text)

    @classmethod
    def unchanged(cls, source: str, tokens: Tokens) -> "NoisyText":
        whole = Block(reference_end=len(source), output_end=len(source))
        return cls(source, tokens, Alignment(reference=source, output=source, blocks=[whole]))

    def carry(self, start: int, end: int) -> Span | None:
        """Where a span of the source lies, less white space at its ends. None if it was lost.

        Of a span that the reading order tore apart, the longest piece stands for the whole.
        """
        pieces = self._projection.to_output(start, end)
        start, end = max(pieces, key=lambda piece: piece[1] - piece[0], default=(0, 0))
        read = self.text[start:end]
        start += len(read) - len(read.lstrip())
        return (start, start + len(read.strip())) if read.strip() else None

    def is_intact(self, start: int, end: int, read: Span | None) -> bool:
        """Whether `read` holds the source's span letter for letter."""
        return read is not None and _letters(self.source[start:end]) == _letters(
            self.text[read[0] : read[1]]
        )

    @functools.cached_property
    def token_places(self) -> list[Span | None]:
        """Where each of the source's tokens lies."""
        return [self.carry(*span) for span in self.source_tokens]

    @functools.cached_property
    def tokens(self) -> Tokens:
        """White space parts them, and so do the source's own bounds where no word is cut."""
        cuts = {
            place[0]
            for (start, _), place in zip(self.source_tokens, self.token_places, strict=True)
            if place and self._may_cut(start, place[0])
        }
        words = [match.span() for match in _UNSPACED.finditer(self.text)]
        inner = cuts.difference(start for start, _ in words)
        starts = sorted([*(start for start, _ in words), *inner])
        ends = sorted([*(end for _, end in words), *inner])
        return Tokens(zip(starts, ends, strict=True))

    def place_of_lost(self, offset: int) -> int:
        """Where the source's text at `offset` would have stood: after the last token read."""
        for index in reversed(range(self.source_tokens.touched(offset, offset).start)):
            if place := self.token_places[index]:
                return place[1]
        return 0

    def labelled(self, gold: Document) -> Document:
        """The text with the gold's entities, links and events. Lost ones stay, on `LOST`."""
        document = Document(
            entities=gold.entities, events=gold.events, language=gold.language, date=gold.date
        )
        arguments = (each for event in document.events for each in event.arguments if each.end)
        labels: list[Entity | Argument] = [*document.entities, *arguments]
        spans = sorted({(label.start, label.end) for label in labels})
        places = {span: self.carry(*span) for span in spans}
        gaps = sorted((self.place_of_lost(span[0]), span) for span in spans if not places[span])
        offsets, filler = [offset for offset, _ in gaps], f" {LOST} "
        cuts = zip([0, *offsets], [*offsets, None], strict=True)
        text = document.text = filler.join(self.text[start:end] for start, end in cuts)
        moved = {
            span: (at := offset + index * len(filler) + 1, at + 1)
            for index, (offset, span) in enumerate(gaps)
        }
        for label in labels:
            span = label.start, label.end
            if place := places[span]:
                label.start = place[0] + len(filler) * bisect_right(offsets, place[0])
                label.end = place[1] + len(filler) * bisect_left(offsets, place[1])
            else:
                label.start, label.end = moved[span]
            if not self.is_intact(*span, place):
                label.text = " ".join(text[label.start : label.end].split())
            label.ClearField("places")
        document.entities.sort(key=lambda entity: entity.start)
        return document

    def _may_cut(self, source_offset: int, offset: int) -> bool:
        around = self.source[source_offset - 1 : source_offset + 1]
        return (
            not _WITHIN_WORD.match(self.text, offset)
            or around == self.text[offset - 1 : offset + 1]
        )


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))
