"""The Kafka host: runs one stage on each message, and sends the item on."""

import logging
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from foxing.errors import BadItem, FoxingError
from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster.broker import DEAD_LETTERS
from foxing.runtime.cluster.envelopes import NotAnItem, unseal
from foxing.runtime.cluster.inbox import Delivery
from foxing.runtime.cluster.metrics import StageMetrics
from foxing.runtime.cluster.publisher import Letter, Publisher, letter_for
from foxing.runtime.patience import Patience
from foxing.runtime.settings import Settings
from foxing.runtime.stage import StageSpec, fail
from foxing.runtime.worker import Worker
from foxing.v1.item_pb2 import Cause, Item

log = logging.getLogger(__name__)

# Quick items share a commit. None waits longer than this to be sent on.
_BATCH_SECONDS = 1.0


class StageHandler:
    def __init__(
        self,
        spec: StageSpec,
        worker: Worker,
        publisher: Publisher,
        settings: Settings,
        patiently: Patience,
        cache: Path,
    ) -> None:
        self._spec, self._worker, self._publisher = spec, worker, publisher
        self._settings, self._patiently, self._cache = settings, patiently, cache
        self._stop: threading.Event = patiently.stop
        self._blobs = BlobStore(settings.blobs, settings.s3_endpoint)
        self._failures_in_a_row = 0
        self.metrics = StageMetrics(spec.step)
        #: Why it stopped the service, if it did.
        self.gave_up: FoxingError | None = None

    def handle(self, batch: Sequence[Delivery]) -> int:
        ends_at = time.monotonic() + _BATCH_SECONDS
        letters = []
        for delivery in batch:
            with self.metrics.in_flight.track_inprogress():
                letters.append(self._answer(delivery))
            if self._stop.is_set() or time.monotonic() > ends_at:
                break
        self._patiently(self._publisher.send, letters)
        return len(letters)

    def _answer(self, delivery: Delivery) -> Letter:
        started = time.monotonic()
        try:
            item = self._patiently(unseal, delivery.value, self._blobs, self._spec.name)
        except NotAnItem:
            log.error("Not an item: %s offset %d", delivery.partition, delivery.offset)
            return Letter(DEAD_LETTERS, delivery.key, delivery.value)
        if not item.HasField("failure"):
            item = self._process(item, delivery.deaths)
        letter = self._patiently(letter_for, item, self._blobs)
        self._take_note(item, time.monotonic() - started)
        return letter

    def _process(self, item: Item, deaths: int) -> Item:
        stage = self._spec.name
        if deaths >= self._settings.attempts:
            fail(item, stage, Cause.CAUSE_CRASH, f"set aside: {deaths} {stage} services died on it")
            return item
        try:
            if not item.route or item.route[0] != self._spec.step:
                raise BadItem(f"it came to {stage}, which is not next on its route")
            self._patiently(self._blobs.fetch, item, self._spec.reads, self._cache)
        except BadItem as error:
            fail(item, stage, Cause.CAUSE_BAD_INPUT, str(error))
            return item
        return self._worker.process(item)

    def _take_note(self, item: Item, seconds: float) -> None:
        self.metrics.count(item, seconds)
        about = {"item": item.id, "item_name": item.name, "seconds": round(seconds, 3)}
        if not item.HasField("failure"):
            log.info("Done", extra=about)
            self._failures_in_a_row = 0
            return
        log.error("Failed: %s", item.failure.message, extra=about)
        # A box of bad files says nothing about the worker, and must not stop the feed.
        self._failures_in_a_row += item.failure.cause != Cause.CAUSE_BAD_INPUT
        if self._failures_in_a_row >= self._settings.max_failures_in_a_row:
            self.gave_up = FoxingError(
                f"Stopping after {self._failures_in_a_row} failures in a row; the last: "
                f"{item.failure.message}. Mend the cause, then run `foxing failed --retry`."
            )
            self._stop.set()
