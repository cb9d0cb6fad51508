"""A text as one engine read it under one condition: its pages joined, and aligned with it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from foxing.align.aligner import align
from foxing.api.study.corpus import Text
from foxing.document.edits import fewest_edits
from foxing.document.noisy import NoisyText
from foxing.document.scores import reference_length
from foxing.document.spacing import respaced
from foxing.v1.item_pb2 import Item
from foxing.v1.score_pb2 import METHOD_ANCHORED, METHOD_EXACT, Alignment

# Where the reading order costs more of a real page than this, its blocks are matched in any order.
_NOTABLE_DISORDER = 0.02


class Reading(NamedTuple):
    noisy: NoisyText
    #: Where each page begins in the text that was read.
    starts: list[int]
    #: The pages that failed. Their clean text stands in for them, and counts in no figure.
    failed: frozenset[int] = frozenset()


def clean_reading(text: Text) -> Reading:
    starts = [page.start for page in text.pages]
    return Reading(NoisyText.unchanged(text.gold.text, text.tokens), starts)


def reading_of(text: Text, results: Sequence[Item]) -> Reading:
    """`results` are those of the text's pages."""
    source = text.gold.text
    failed = frozenset(at for at, item in enumerate(results) if item.HasField("failure"))
    if text.file is None and not failed:
        return Reading(NoisyText(source, text.tokens, _of_scan(source, results[0])), [0])
    parts = [source[page.start : page.end] for page in text.pages]
    outputs = [
        part if at in failed else respaced(part, item.document.text)
        for at, (part, item) in enumerate(zip(parts, results, strict=True))
    ]
    starts = list(accumulate(map(len, outputs[:-1]), initial=0))
    alignment = Alignment(method=METHOD_EXACT, reference=source, output="".join(outputs))
    for page, part, start, output in zip(text.pages, parts, starts, outputs, strict=True):
        block = alignment.blocks.add(
            reference_start=page.start,
            reference_end=page.end,
            output_start=start,
            output_end=start + len(output),
        )
        for first, last, output_first, output_last in fewest_edits(part, output):
            block.edits.add(
                reference_start=page.start + first,
                reference_end=page.start + last,
                output_start=start + output_first,
                output_end=start + output_last,
            )
    return Reading(NoisyText(source, text.tokens, alignment), starts, failed)


def _of_scan(source: str, item: Item) -> Alignment:
    scores = item.scores
    disordered = scores.order_edits > _NOTABLE_DISORDER * reference_length(scores.characters)
    method = METHOD_ANCHORED if disordered else METHOD_EXACT
    # This profile folds nothing, so the offsets are the texts' own.
    return align(source, item.document.text, "kami", method)
