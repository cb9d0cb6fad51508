"""The metrics that every stage has. No label takes a value from an item."""

import time

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from foxing.document.labels import cause_name
from foxing.v1.item_pb2 import Cause, Item, Step
from foxing.v1.quality_pb2 import Reread

disable_created_metrics()

_STAGE = ("stage", "variant")
_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300)
_AGES = (1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 12 * 3600, 86400, 7 * 86400)
_RATES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)

ITEMS = Counter("foxing_items", "Items handled.", (*_STAGE, "outcome"))
FAILURES = Counter("foxing_failures", "Items failed.", (*_STAGE, "cause"))
ITEM_SECONDS = Histogram("foxing_item_seconds", "Time spent on an item.", _STAGE, buckets=_SECONDS)
ITEM_AGE = Histogram(
    "foxing_item_age_seconds", "From submission to the end of this stage.", _STAGE, buckets=_AGES
)
IN_FLIGHT = Gauge("foxing_in_flight", "Items being worked on.", _STAGE)
LAG = Gauge("foxing_lag", "Items not yet committed on this worker's partitions.", _STAGE)
READY = Gauge("foxing_ready", "1 while the process can work, 0 while it starts, waits or drains.")
WAITING = Gauge("foxing_waiting_items", "Items submitted and not finished.", ("engine",))

# These are counted where an item ends, as only then is its text settled.
ESTIMATED_CER = Histogram("foxing_estimated_cer", "Of each finished item.", buckets=_RATES)
REREADS = Counter("foxing_rereads", "Items judged under --reread-above.", ("outcome",))
CORRECTIONS = Counter("foxing_corrections", "Changes made by post-correction.")


class StageMetrics:
    def __init__(self, step: Step) -> None:
        self._labels = labels = (step.stage, step.variant)
        self.in_flight = IN_FLIGHT.labels(*labels)
        self.lag = LAG.labels(*labels)
        self._seconds = ITEM_SECONDS.labels(*labels)
        self._age = ITEM_AGE.labels(*labels)
        self._done = ITEMS.labels(*labels, "done")
        self._failed = ITEMS.labels(*labels, "failed")
        # A series must exist at 0 for increase() to see its first failure.
        for cause in filter(None, Cause.values()):
            FAILURES.labels(*labels, cause_name(cause))

    def count(self, item: Item, seconds: float) -> None:
        self._seconds.observe(seconds)
        if item.submitted_at:
            self._age.observe(time.time() - item.submitted_at)
        if item.HasField("failure") and item.failure.stage == self._labels[0]:
            self._failed.inc()
            FAILURES.labels(*self._labels, cause_name(item.failure.cause)).inc()
        else:
            self._done.inc()


def count_quality(item: Item) -> None:
    if item.HasField("estimated_cer"):
        ESTIMATED_CER.observe(item.estimated_cer)
    if reread := item.quality.reread:
        REREADS.labels(Reread.Name(reread).removeprefix("REREAD_").lower()).inc()
    CORRECTIONS.inc(len(item.document.corrections))
