"""What study.json holds. Rates are fractions, and one that is undefined is None."""

import msgspec

FORMAT = 1

Interval = tuple[float, float]


class Row(msgspec.Struct, frozen=True, kw_only=True):
    #: "clean", with no engine, for the corpus's own text.
    condition: str
    engine: str
    extractor: str
    #: "entities" or "links"; for events, "identification" or "classification".
    task: str
    cer: float | None
    wer: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    #: F1 on the clean text less F1 here.
    delta: float | None
    #: The share of gold mentions or triggers that hold an error.
    damaged: float | None
    tp: int
    fp: int
    fn: int
    #: These are 95% intervals, from resampling pages.
    cer_interval: Interval | None = None
    delta_interval: Interval | None = None
    failed_pages: int = 0


class Tolerance(msgspec.Struct, frozen=True):
    engine: str
    extractor: str
    task: str
    #: The highest CER up to which every condition stays within the loss. None if none does.
    cer: float | None
    #: The condition of the lowest CER that does not, and that CER. None if all do.
    exceeded_by: str | None
    exceeded_at: float | None


class Condition(msgspec.Struct, frozen=True):
    name: str
    effects: str


class Failure(msgspec.Struct, frozen=True):
    name: str
    error: str


class Maker(msgspec.Struct, frozen=True):
    stage: str
    component: str
    version: str
    model: str


class Study(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    corpus: str
    languages: list[str]
    texts: int
    tokens: int
    pages: int
    #: If not, each extractor is scored against what it finds in the clean text.
    annotated: bool
    profile: str
    seed: int
    #: How the pages were printed. None for real scans.
    style: dict[str, object] | None
    conditions: list[Condition]
    clean: list[Row]
    rows: list[Row]
    #: The loss of F1 that the tolerances allow.
    loss: float
    tolerances: list[Tolerance]
    failures: list[Failure]
    makers: list[Maker]
    cpu_seconds: dict[str, float]
