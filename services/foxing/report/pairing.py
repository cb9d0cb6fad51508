"""Pairs several engines' results page by page, and measures their differences."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from foxing.document.intervals import intervals
from foxing.document.profiles import profile_named
from foxing.document.scores import edit_count, reference_length
from foxing.report.comparison import Comparison, EngineResult, Figure, PageDifference
from foxing.v1.item_pb2 import Item

MOST_PAGES_NAMED = 10
_MICROSECONDS = 1_000_000


class Ratio(NamedTuple):
    part: int
    whole: int


class PageMeasures(NamedTuple):
    errors: Ratio | None
    survivors: Ratio
    cpu: Ratio | None


class Contestant(NamedTuple):
    engine: str
    folder: str
    failed: int
    #: By the page's name and its source's digest.
    pages: dict[tuple[str, str], PageMeasures]


def measure_pages(items: Iterable[Item]) -> dict[tuple[str, str], PageMeasures]:
    """Of the finished pages that an engine read. Existing OCR says nothing about one."""
    pages = {}
    for item in items:
        reading = next((made for made in item.provenance if made.stage == "recognize"), None)
        if reading is None or item.HasField("failure"):
            continue
        counts = item.scores.characters
        errors = Ratio(edit_count(counts), reference_length(counts))
        cpu = Ratio(round(reading.cpu_seconds * _MICROSECONDS), _MICROSECONDS)
        pages[item.name, item.source.blob.digest] = PageMeasures(
            errors if item.HasField("scores") else None,
            _survivors(item),
            # A server spends its time where it cannot be seen.
            None if reading.component == "grpc" else cpu,
        )
    return pages


def _survivors(item: Item) -> Ratio:
    """How many of the reference's entities the output has too, with the same type and text."""
    fold = profile_named(item.request.profile).fold
    wanted, found = (
        Counter((entity.type, fold(entity.text)) for entity in document.entities)
        for document in (item.reference, item.document)
    )
    return Ratio((wanted & found).total(), wanted.total())


def compare(contestants: Sequence[Contestant]) -> Comparison:
    """Each against the first, on the pages that all of them finished."""
    first = contestants[0]
    common = [key for key in first.pages if all(key in other.pages for other in contestants)]
    return Comparison(
        pages=len(common), engines=[_result(each, first, common) for each in contestants]
    )


def _result(own: Contestant, first: Contestant, common: list[tuple[str, str]]) -> EngineResult:
    def figure(measure: Callable[[PageMeasures], Ratio | None]) -> Figure | None:
        pairs = [(measure(own.pages[key]), measure(first.pages[key])) for key in common]
        return _figure(pairs, against_first=own is not first)

    differences = [
        PageDifference(key[0], ours.part, theirs.part)
        for key in common
        if (ours := own.pages[key].errors) and (theirs := first.pages[key].errors)
    ]
    differing = [page for page in differences if page.edits != page.first_edits]
    return EngineResult(
        engine=own.engine,
        folder=own.folder,
        failed=own.failed,
        cer=figure(lambda page: page.errors),
        entity_survival=figure(lambda page: page.survivors),
        cpu_seconds=figure(lambda page: page.cpu),
        pages_better=sum(page.edits < page.first_edits for page in differing),
        pages_worse=sum(page.edits > page.first_edits for page in differing),
        furthest_apart=heapq.nlargest(
            MOST_PAGES_NAMED, differing, key=lambda page: abs(page.edits - page.first_edits)
        ),
    )


def _figure(pairs: list[tuple[Ratio | None, Ratio | None]], against_first: bool) -> Figure | None:
    value = _rate([own for own, _ in pairs if own])
    if value is None:
        return None
    # Both sides share a page's denominator, so resampling its difference keeps the pair together.
    paired = [Ratio(own.part - first.part, own.whole) for own, first in pairs if own and first]
    if not against_first:
        return Figure(value)
    return Figure(value, _rate(paired), intervals(paired))


def _rate(ratios: list[Ratio]) -> float | None:
    whole = sum(ratio.whole for ratio in ratios)
    return sum(ratio.part for ratio in ratios) / whole if whole else None
