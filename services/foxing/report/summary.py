"""A run's totals, as summary.json holds them. Every rate comes from summed counts."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

import foxing
from foxing.document import scores
from foxing.document.breakdown import errors_by_class
from foxing.document.formats.mentions import NIL
from foxing.document.intervals import intervals
from foxing.report.annotations import CONFIDENCE_DIGITS
from foxing.report.comparison import Comparison
from foxing.report.records import ESTIMATE_DIGITS, Errors, Maker, Record
from foxing.v1.item_pb2 import Item
from foxing.v1.score_pb2 import Scores

MOST_CONFUSIONS = 50


class Confusion(msgspec.Struct):
    reference: str
    output: str
    count: int


class ClassErrors(msgspec.Struct):
    name: str
    occurrences: int
    errors: int


class Summary(Errors, kw_only=True):
    items: int = 0
    done: int = 0
    failed: int = 0
    #: Items that have a reference. The errors are theirs.
    scored: int = 0
    #: Where the CER of other pages like these would lie, 95 times in 100.
    cer_interval: tuple[float, float] | None = None
    characters: int = 0
    words: int = 0
    confidence: float | None = None
    #: Items that have an estimate. The estimated CER is of all their characters.
    estimated: int = 0
    estimated_cer: float | None = None
    #: The pages' own bounds, summed alike: one estimator's errors may all lean one way.
    estimated_cer_interval: tuple[float, float] | None = None
    #: Mentions with an entry in the knowledge base, and mentions found to have none.
    linked: int = 0
    nil: int = 0
    corrections: int = 0
    #: Items by flag and by what came of reading again, failures by cause, and the rest by type.
    flags: dict[str, int] = msgspec.field(default_factory=Counter)
    causes: dict[str, int] = msgspec.field(default_factory=Counter)
    entities: dict[str, int] = msgspec.field(default_factory=Counter)
    events: dict[str, int] = msgspec.field(default_factory=Counter)
    reread: dict[str, int] = msgspec.field(default_factory=Counter)
    confusions: list[Confusion] = msgspec.field(default_factory=list)
    errors_by_class: list[ClassErrors] = msgspec.field(default_factory=list)
    provenance: list[Maker] = msgspec.field(default_factory=list)
    comparison: Comparison | None = None
    version: str = foxing.__version__


def summarize(results: Iterable[tuple[Item, Record]]) -> Summary:
    """Reads `results` once, and keeps only two numbers of each."""
    tally = _Tally()
    total = scores.total(tally.add_all(results))
    summary = tally.summary
    if summary.scored:
        summary.set_scores(total)
        summary.profile = ", ".join(sorted(tally.profiles))
        summary.cer_interval = intervals(tally.page_errors)
        summary.confusions = [
            Confusion(each.reference, each.output, each.count)
            for each in total.confusions[:MOST_CONFUSIONS]
        ]
        summary.errors_by_class = [ClassErrors(*row) for row in errors_by_class(total.by_character)]
    summary.confidence = tally.confidence.value(CONFIDENCE_DIGITS)
    summary.estimated_cer = tally.estimate.value(ESTIMATE_DIGITS)
    low, high = (bound.value(ESTIMATE_DIGITS) for bound in tally.bounds)
    if low is not None and high is not None:
        summary.estimated_cer_interval = low, high
    return summary


def summary_json(summary: Summary) -> bytes:
    counts = {"items": summary.items, "done": summary.done, "failed": summary.failed}
    fields = counts | msgspec.structs.asdict(summary)
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"


class _Mean:
    """Over characters, so that a long page counts for more."""

    def __init__(self) -> None:
        self._sum, self._characters = 0.0, 0

    def add(self, value: float | None, record: Record) -> None:
        if value is not None:
            self._sum += value * record.characters
            self._characters += record.characters

    def value(self, digits: int) -> float | None:
        return round(self._sum / self._characters, digits) if self._characters else None


class _Tally:
    def __init__(self) -> None:
        self.summary = Summary()
        self.profiles: set[str] = set()
        self.page_errors: list[tuple[int, int]] = []
        self.confidence, self.estimate, self.bounds = _Mean(), _Mean(), (_Mean(), _Mean())
        self._makers: dict[bytes, Maker] = {}

    def add_all(self, results: Iterable[tuple[Item, Record]]) -> Iterator[Scores]:
        """Counts each result, and hands on its scores."""
        for item, record in results:
            self._add(record)
            if record.character_edits is not None:
                self.summary.scored += 1
                self.profiles.add(item.scores.profile)
                self.page_errors.append((record.character_edits, record.reference_characters or 0))
                yield _without_words(item.scores)

    def _add(self, record: Record) -> None:
        summary = self.summary
        summary.items += 1
        if record.cause:
            summary.failed += 1
            summary.causes[record.cause] += 1
        else:
            summary.done += 1
        summary.characters += record.characters
        summary.words += record.words
        self.confidence.add(record.confidence, record)
        self._add_estimate(record)
        for flag in record.flags:
            summary.flags[flag] += 1
        for entity in record.entities:
            summary.entities[entity.type] += 1
            if entity.link:
                summary.linked += entity.link.id != NIL
                summary.nil += entity.link.id == NIL
        for event in record.events:
            summary.events[event.type] += 1
        summary.corrections += len(record.corrections)
        for maker in record.provenance:
            self._add_maker(maker)

    def _add_estimate(self, record: Record) -> None:
        self.summary.estimated += record.estimated_cer is not None
        self.estimate.add(record.estimated_cer, record)
        for mean, bound in zip(self.bounds, record.estimated_cer_interval or (), strict=False):
            mean.add(bound, record)
        if record.reread:
            self.summary.reread[record.reread] += 1

    def _add_maker(self, maker: Maker) -> None:
        unused = msgspec.structs.replace(maker, cpu_seconds=0.0)
        known = self._makers.setdefault(msgspec.json.encode(unused), unused)
        if known is unused:
            self.summary.provenance.append(known)
        known.cpu_seconds = round(known.cpu_seconds + maker.cpu_seconds, 4)


def _without_words(page: Scores) -> Scores:
    """The sum of the counts of each word would grow with the collection's vocabulary."""
    lighter = Scores()
    lighter.CopyFrom(page)
    lighter.ClearField("by_word")
    return lighter
