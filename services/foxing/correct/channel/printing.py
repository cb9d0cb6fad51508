"""Turns a proposal on the plain text into changes to the printed one, in its own letters."""

import re
from collections import Counter

from foxing.correct.channel.proposals import Proposal
from foxing.document.corrections import Change, changed_text
from foxing.document.reading import HYPHENS
from foxing.language.passage import Passage
from foxing.language.plain import PlainText

_HYPHEN_AT_LINE_END = re.compile(rf"[{HYPHENS}](?=\n)")
_E_ABOVE = {"ä": "aͤ", "ö": "oͤ", "ü": "uͤ"}


class Printer:
    def __init__(self, printed: str, plain: PlainText) -> None:
        self._printed, self._plain = printed, plain
        hyphens = Counter(_HYPHEN_AT_LINE_END.findall(printed)) or Counter("-")
        self._hyphen = hyphens.most_common(1)[0][0]
        self._long_s = printed.count("ſ") > printed.count("s") / 2
        forms = {"'": "’"} if printed.count("’") > printed.count("'") else {}
        if printed.count("\u0364") > sum(map(printed.count, _E_ABOVE)):
            forms |= _E_ABOVE
        self._forms = str.maketrans(forms)

    def changes(self, passage: Passage, proposal: Proposal, confidence: float) -> list[Change]:
        """One for each line that it touches, of whole words. None if it cannot be printed."""
        start, end = int(passage.starts[proposal.first]), int(passage.ends[proposal.last])
        gap = proposal.original.find(" ")
        # Two tokens may be parted by more than the one space of the proposal.
        wider = end - start - len(proposal.original)
        small = []
        for edit in proposal.edits:
            last = edit.start + len(edit.read)
            span = self._plain.printed_span(
                start + edit.start + wider * (edit.start > gap), start + last + wider * (last > gap)
            )
            if span is None:
                return []
            replacement = self._in_own_letters(edit.printed, proposal.original[last : last + 1])
            if "\n" in (read := self._printed[slice(*span)]):
                if " " not in edit.read or edit.printed or read.count("\n") > 1:
                    return []
                # Lines stay as they are: a word is joined across two by restoring its hyphen.
                span, replacement = (span[0], span[0] + read.index("\n")), self._hyphen
            small.append(Change(*span, replacement))
        whole = self._plain.printed_span(start, end)
        if whole is None:
            return []
        if not proposal.text:
            return [Change(*self._with_a_space(*whole), "", confidence)]
        return self._by_line(*whole, small, confidence)

    def _in_own_letters(self, letters: str, following: str) -> str:
        if self._long_s:
            letters = re.sub(r"s(?=\w)", "ſ", letters + following)[: len(letters)]
        return letters.translate(self._forms)

    def _with_a_space(self, start: int, end: int) -> tuple[int, int]:
        """A word that goes takes the space after it, or at a line's end the one before."""
        if self._printed[end : end + 1] == " ":
            return start, end + 1
        # The speck before may go too, with that space.
        spaced = self._printed[start - 1 : start] == " " and self._printed[start - 2].isalnum()
        return start - spaced, end

    def _by_line(
        self, start: int, end: int, small: list[Change], confidence: float
    ) -> list[Change]:
        changes = []
        for line in re.compile(r"[^\s][^\n]*").finditer(self._printed, start, end):
            first, last = line.span()
            within = [
                Change(each.start - first, each.end - first, each.replacement)
                for each in small
                if first <= each.start <= each.end <= last
            ]
            if within:
                changes.append(Change(first, last, changed_text(line[0], within), confidence))
        return changes
