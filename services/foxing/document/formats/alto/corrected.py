"""Puts corrections into a library's own ALTO. Every element stays, since METS may point to it."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise

from foxing.document.formats.alto.reader import AltoReader
from foxing.document.formats.markup import Element, add, writable
from foxing.document.reading import HYPHENS, as_read
from foxing.v1.document_pb2 import Document

_SPACE = re.compile(r"\s")


def correct_strings(reader: AltoReader, corrected: Document) -> None:
    """A word that was split stays one string. Of words that were joined, the first takes all."""
    # Each reading of a message's string copies it.
    text, before = corrected.text, reader.document.text
    moved, done = _Offsets(corrected), 0
    words, changed = [], set()
    for string, word in reader.strings:
        space = _SPACE.search(text, max(moved.end(word.end), done))
        end = space.start() if space else len(text)
        new = text[done:end].strip()
        done = end
        words.append(new)
        if new != (old := before[word.start : word.end]):
            # The reader gave the word the hyphen of the element after it.
            apart = not string.get("CONTENT").strip().endswith(old[-1])
            _replace(string, new.rstrip(HYPHENS) if apart else new)
            changed.add(string)
    strings = [string for string, _ in reader.strings]
    for halves, texts in zip(pairwise(strings), pairwise(words), strict=True):
        if halves[0].get("SUBS_TYPE") == "HypPart1" and changed.intersection(halves):
            for half in halves:
                if "SUBS_CONTENT" in half.attrib:
                    half.set("SUBS_CONTENT", writable(as_read("\n".join(texts))))


def _replace(string: Element, content: str) -> None:
    original = add(string, "ALTERNATIVE", string.get("CONTENT"), PURPOSE="uncorrected")
    if (glyph := string.find("{*}Glyph")) is not None:
        glyph.addprevious(original)
    string.set("CONTENT", writable(content))
    # It has a digit for each of the old characters.
    string.attrib.pop("CC", None)


class _Offsets:
    """From the text as it was read to the corrected one."""

    def __init__(self, corrected: Document) -> None:
        self._corrections = corrections = corrected.corrections
        growths = (each.end - each.start - len(each.original) for each in corrections)
        self._growth = [0, *accumulate(growths)]
        self._starts = [c.start - by for c, by in zip(corrections, self._growth, strict=False)]

    def end(self, offset: int) -> int:
        """Where a span that ended at `offset` now ends: after any correction that it touches."""
        passed = bisect_left(self._starts, offset)
        if not passed:
            return offset
        return max(offset + self._growth[passed], self._corrections[passed - 1].end)
