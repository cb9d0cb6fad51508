"""Hands inputs to the cluster, no faster than its workers take them."""

import logging
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from foxing.api.cluster.connections import Connections
from foxing.api.intake import Inputs, Intake, Parcel, locations_of, pace_of
from foxing.api.plan import DEFAULT_COLLECTION, Plan, steps_named
from foxing.document.blobs import blob_of_bytes, read_blob
from foxing.errors import BadItem
from foxing.ingest.choices import Choices
from foxing.recognize.choice import AUTO, choose_engine
from foxing.runtime.blob_store import blobs_in, source_digest
from foxing.runtime.cluster.broker import RESULTS, queue_of
from foxing.runtime.cluster.envelopes import INLINE_BYTES
from foxing.runtime.cluster.publisher import letter_for
from foxing.runtime.patience import Patience
from foxing.runtime.settings import Settings
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Item

log = logging.getLogger(__name__)

_BATCH_ITEMS = 100
_BATCH_SECONDS = 0.5


@dataclass
class Submitted:
    sent: int = 0
    already_done: int = 0
    #: Could not even be read. They are recorded as failed.
    failed: int = 0
    #: Those that the sent items will pass through.
    queues: set[str] = field(default_factory=set)


def submit(
    inputs: str | Path | Iterable[str | Path],
    *,
    collection: str = DEFAULT_COLLECTION,
    lang: str = "",
    truth: str | Path | None = None,
    profile: str = "strict",
    steps: str | Sequence[str] | None = None,
    reread: bool | None = None,
    reread_above: float | None = None,
    articles: bool = False,
    file_groups: Sequence[str] = (),
    engine: str = AUTO,
    correct: bool = False,
    again: bool = False,
    watch: bool = False,
    settle: float | None = None,
    poll: float | None = None,
    rate: float | None = None,
    settings: Settings | None = None,
    stop: threading.Event | None = None,
) -> Submitted:
    """Do what `foxing submit` does. It returns when the broker has every item."""
    with Connections(settings) as cluster:
        sources = Inputs(
            locations_of(inputs),
            Path(truth) if truth else None,
            watch,
            s3_endpoint=cluster.settings.s3_endpoint,
            allowed_hosts=cluster.settings.host_list() or None,
            pace=pace_of(settle, poll, rate),
        )
        sources.count()
        plan = cluster_plan(cluster, collection, lang, engine, profile, steps, truth is not None)
        choices = Choices(reread, articles, tuple(file_groups), reread_above=reread_above)
        plan = replace(plan, corrected=correct, choices=choices)
        patiently = Patience(cluster.settings.outage_seconds, stop or threading.Event())
        with tempfile.TemporaryDirectory(prefix="foxing-") as scratch:
            return Submitter(cluster, plan, patiently, Path(scratch), again).submit(sources)


def cluster_plan(
    cluster: Connections,
    collection: str,
    lang: str,
    engine: str,
    profile: str,
    steps: str | Sequence[str] | None,
    scored: bool,
) -> Plan:
    # The topic outlives its workers, so their restart does not cost items their entities.
    if not steps and not cluster.publisher.topics.exists("extract"):
        steps = "text"
    return Plan(
        engine=choose_engine(engine, lang.lower()),
        steps=steps_named(steps),
        language=lang.lower(),
        profile=profile,
        scored=scored,
        collection=collection,
    )


class Submitter:
    def __init__(
        self, cluster: Connections, plan: Plan, patiently: Patience, scratch: Path, again: bool
    ) -> None:
        self._cluster, self._patiently = cluster, patiently
        self.intake = Intake(plan, cluster.database, scratch, patiently, again=again)
        self.counts = Submitted()
        self._unsent: list[Item] = []
        self._sent_at = time.monotonic()

    def submit(self, inputs: Inputs) -> Submitted:
        batch_size = min(_BATCH_ITEMS, self._cluster.settings.max_backlog)
        self._wait_for_room()
        for parcel in self.intake.parcels(inputs):
            if parcel:
                self.add(parcel)
            overdue = time.monotonic() - self._sent_at > _BATCH_SECONDS
            if self._unsent and (not parcel or overdue or len(self._unsent) >= batch_size):
                self.flush()
                self._wait_for_room()
        self.flush()
        return self.counts

    def add(self, parcel: Parcel) -> None:
        """Upload an admitted parcel's files. Its items go with the next `flush`."""
        keys: dict[tuple[str, str], str] = {}
        finished = [each.item.id for each in parcel.applicants if each.already_done]
        self.counts.already_done += len(finished)
        self._patiently(self._cluster.results.mark_handed_over, finished)
        for item in (each.item for each in parcel.applicants if not each.already_done):
            item.submitted_at = time.time()
            try:
                self._upload(item, keys)
            except (BadItem, OSError) as error:
                for blob in blobs_in(item):
                    blob.ClearField("content")
                fail(item, "ingest", Cause.CAUSE_BAD_INPUT, f"{item.source.file_name}: {error}")
            if item.HasField("failure"):
                log.error(
                    "Failed: %s: %s", item.name, item.failure.message, extra={"item": item.id}
                )
                self.counts.failed += 1
            else:
                self.counts.sent += 1
                self.counts.queues.update(map(queue_of, item.route), [RESULTS])
            self._unsent.append(item)
        self.intake.release(parcel)

    def flush(self) -> None:
        cluster, items = self._cluster, self._unsent
        if items:
            sound = [item for item in items if not item.HasField("failure")]
            self._patiently(cluster.results.keep_submissions, sound)
            letters = [self._patiently(letter_for, item, cluster.blobs) for item in items]
            self._patiently(cluster.publisher.send, letters)
            self._patiently(cluster.results.mark_handed_over, [item.id for item in items])
        self._unsent, self._sent_at = [], time.monotonic()

    def backlog_is_high(self) -> bool:
        waiting = self._patiently(self._cluster.results.waiting_by_engine)
        # Texts need no engine, and wait under "".
        ours = waiting.get(self.intake.plan.engine, 0) + waiting.get("", 0)
        return ours >= self._cluster.settings.max_backlog

    def _wait_for_room(self) -> None:
        if self.backlog_is_high():
            log.info("The backlog is at --max-backlog; waiting for the workers")
            while not self._patiently.stop.wait(0.5) and self.backlog_is_high():
                pass

    def _upload(self, item: Item, keys: dict[tuple[str, str], str]) -> None:
        """`keys` holds what is there already, so that a file of many pages goes up once."""
        for blob in blobs_in(item):
            if blob.size <= INLINE_BYTES:
                blob.CopyFrom(blob_of_bytes(read_blob(blob)))
            else:
                place = source_digest(item), blob.digest
                blob.key = keys.get(place, "")
                self._patiently(self._cluster.blobs.put, blob, place[0])
                keys[place] = blob.key
