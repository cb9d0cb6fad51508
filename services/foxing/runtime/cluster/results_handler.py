"""The end of every route: stores finished items, and tells the monitor how each ended."""

import logging
import time
from collections.abc import Sequence

from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster.broker import FINISHED, RESULTS
from foxing.runtime.cluster.envelopes import NotAnItem, unseal
from foxing.runtime.cluster.inbox import Delivery
from foxing.runtime.cluster.metrics import StageMetrics, count_quality
from foxing.runtime.cluster.publisher import Letter, Publisher
from foxing.runtime.outcome import outcome_of
from foxing.runtime.patience import Patience
from foxing.runtime.results.schema import Status
from foxing.runtime.results.store import Results
from foxing.v1.item_pb2 import Item, Step

log = logging.getLogger(__name__)

# A hundred book-length results would not fit in memory together.
_BATCH_BYTES = 32 * 2**20


class ResultsHandler:
    def __init__(
        self, results: Results, blobs: BlobStore, publisher: Publisher, patiently: Patience
    ) -> None:
        self._results, self._blobs, self._publisher = results, blobs, publisher
        self._patiently = patiently
        self.metrics = StageMetrics(Step(stage=RESULTS))

    def handle(self, batch: Sequence[Delivery]) -> int:
        finished: list[Item] = []
        taken = size = 0
        for delivery in batch:
            taken += 1
            try:
                finished.append(self._patiently(unseal, delivery.value, self._blobs, RESULTS))
            except NotAnItem:
                log.error("Not an item: %s offset %d", delivery.partition, delivery.offset)
                continue
            if (size := size + finished[-1].ByteSize()) > _BATCH_BYTES:
                break
        if finished:
            self.metrics.in_flight.set(len(finished))
            self._store(finished)
            self.metrics.in_flight.set(0)
        return taken

    def _store(self, finished: list[Item]) -> None:
        started = time.monotonic()
        for item in finished:
            _drop_spent_files(item)
        record = self._patiently(self._results.save, finished)
        letters = []
        for item in finished:
            status = Status.FAILED if item.HasField("failure") else Status.DONE
            recorded_status, finished_at = record.get(item.id, (None, 0.0))
            about = {"item": item.id, "item_name": item.name}
            if recorded_status is None:
                log.warning("Dropped: submitted anew since, or to another database", extra=about)
            elif recorded_status == status:  # Else another copy of it succeeded.
                outcome = outcome_of(item, finished_at).SerializeToString()
                letters.append(Letter(FINISHED, item.id.encode(), outcome))
                self.metrics.count(item, (time.monotonic() - started) / len(finished))
                count_quality(item)
                log.info("Stored as %s", status, extra=about)
        self._patiently(self._publisher.send, letters)


def _drop_spent_files(item: Item) -> None:
    """Small files travel inside the item. Only a source of text is read again, by export."""
    for file in (item.truth, item.facsimile, *([item.source] if item.request.engine else [])):
        if file.blob.HasField("data"):
            file.blob.ClearField("data")
