"""An item as a line of items.jsonl. Fields may be added, but none renamed or removed."""

from typing import Literal

import msgspec

from foxing.document.confidence import mean_confidence
from foxing.document.labels import cause_name, flag_name, reread_name
from foxing.document.scores import edit_count, rates, reference_length
from foxing.report.annotations import (
    CONFIDENCE_DIGITS,
    CorrectionRecord,
    EntityRecord,
    EventRecord,
    corrections_of,
    entities_of,
    events_of,
)
from foxing.v1.item_pb2 import Item, Provenance
from foxing.v1.score_pb2 import METHOD_ANCHORED, Scores

ESTIMATE_DIGITS = 5


class Errors(msgspec.Struct, kw_only=True):
    """Errors against the reference. All are None without one; so is an undefined rate."""

    cer: float | None = None
    wer: float | None = None
    bag_of_words_error: float | None = None
    flexible_accuracy: float | None = None
    character_edits: int | None = None
    reference_characters: int | None = None
    word_edits: int | None = None
    reference_words: int | None = None
    profile: str | None = None
    method: Literal["exact", "anchored"] | None = None
    unaligned_reference: int | None = None
    unaligned_output: int | None = None

    def set_scores(self, scores: Scores) -> None:
        found = rates(scores)
        self.cer, self.wer = found["cer"], found["wer"]
        self.bag_of_words_error = found["bag_of_words_error"]
        self.flexible_accuracy = found["flexible_accuracy"]
        self.character_edits = edit_count(scores.characters)
        self.reference_characters = reference_length(scores.characters)
        self.word_edits = edit_count(scores.words)
        self.reference_words = reference_length(scores.words)
        self.profile = scores.profile
        self.method = "anchored" if scores.method == METHOD_ANCHORED else "exact"
        self.unaligned_reference = scores.unaligned_reference
        self.unaligned_output = scores.unaligned_output


class Maker(msgspec.Struct):
    """What one stage used."""

    stage: str
    component: str
    version: str
    model: str
    settings: dict[str, str]
    seed: int | None
    cpu_seconds: float


class Record(Errors, kw_only=True):
    name: str
    status: Literal["done", "failed"]
    error: str | None
    #: The kind of failure, and the stage in which it came.
    cause: str | None
    stage: str | None
    id: str
    source: str
    flags: list[str]
    warnings: list[str]
    language: str | None
    date: str | None
    characters: int
    words: int
    confidence: float | None
    estimated_cer: float | None = None
    #: Holds the true CER 90 times in 100.
    estimated_cer_interval: tuple[float, float] | None = None
    #: Why there is no estimate, or only a rough one.
    estimate_note: str | None = None
    #: How many characters reading the scan again is expected to repair.
    gain: float | None = None
    #: What came of reading existing OCR again, and the estimate of the text that was not kept.
    reread: str | None = None
    other_estimated_cer: float | None = None
    entities: list[EntityRecord]
    events: list[EventRecord]
    corrections: list[CorrectionRecord]
    provenance: list[Maker]

    def set_estimate(self, item: Item) -> None:
        quality = item.quality
        if item.HasField("estimated_cer"):
            self.estimated_cer = round(item.estimated_cer, ESTIMATE_DIGITS)
        if quality.HasField("low") and quality.HasField("high"):
            low, high = (round(bound, ESTIMATE_DIGITS) for bound in (quality.low, quality.high))
            self.estimated_cer_interval = low, high
        self.estimate_note = quality.note or None
        self.gain = None if self.estimated_cer is None else round(quality.gain, 1)
        self.reread = reread_name(quality.reread) if quality.reread else None
        if quality.HasField("other_cer"):
            self.other_estimated_cer = round(quality.other_cer, ESTIMATE_DIGITS)


def record_of(item: Item) -> Record:
    """What a failed item had gathered before it failed is no result, and is left out."""
    failed = item.HasField("failure")
    result = Item() if failed else item
    confidence = mean_confidence(result.document)
    record = Record(
        name=item.name,
        status="failed" if failed else "done",
        error=item.failure.message if failed else None,
        cause=cause_name(item.failure.cause) if failed else None,
        stage=item.failure.stage if failed else None,
        id=item.id,
        source=item.source.file_name,
        flags=[flag_name(flag) for flag in result.flags],
        warnings=[*result.document.warnings]
        + [f"In the reference: {warning}" for warning in result.reference.warnings],
        language=result.request.language or result.document.language or None,
        date=result.document.date or None,
        characters=len(result.document.text),
        words=len(result.document.text.split()),
        confidence=None if confidence is None else round(confidence, CONFIDENCE_DIGITS),
        entities=entities_of(result.document),
        events=events_of(result.document),
        corrections=corrections_of(result.document),
        provenance=[_maker(provenance) for provenance in item.provenance],
    )
    record.set_estimate(result)
    if result.HasField("scores"):
        record.set_scores(result.scores)
    return record


def json_line(record: Record) -> bytes:
    """With the name and status first, where a reader's eye falls."""
    fields = {"name": record.name, "status": record.status} | msgspec.structs.asdict(record)
    line = msgspec.json.encode(fields)
    # Python's splitlines, among others, would break the line at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line + b"\n"


def _maker(provenance: Provenance) -> Maker:
    return Maker(
        stage=provenance.stage,
        component=provenance.component,
        version=provenance.version,
        model=provenance.model,
        settings=dict(sorted(provenance.settings.items())),
        seed=provenance.seed if provenance.HasField("seed") else None,
        cpu_seconds=round(provenance.cpu_seconds, 4),
    )
