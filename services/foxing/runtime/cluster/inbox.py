"""A consumer group's messages, committed only when they are dealt with.

Before work on a message begins, its own offset is committed with a count in the commit's metadata.
Finishing clears the count. So whoever takes over a partition knows how many workers died holding
its first message, with no database to ask.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kafka import ConsumerRebalanceListener, KafkaConsumer, OffsetAndMetadata, TopicPartition
from kafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor

from foxing.errors import TryLater
from foxing.runtime.cluster import broker
from foxing.runtime.settings import Settings

log = logging.getLogger(__name__)

BATCH = 100
_IDLE_POLL_MS = 500
_BUSY_POLL_SECONDS = 1.0
_CALL_TIMEOUT_MS = 5000


class Delivery(NamedTuple):
    partition: TopicPartition
    offset: int
    key: bytes | None
    value: bytes
    #: How many workers died while they held it.
    deaths: int


@dataclass
class _Lane:
    """What we know of a partition that is ours."""

    #: Of the first message not yet dealt with; None if nothing was ever committed.
    offset: int | None
    deaths: int
    #: A death leaves a whole batch under suspicion, so messages before this go one at a time.
    singly_until: int
    records: deque[Any] = field(default_factory=deque)


class _Rebalances(ConsumerRebalanceListener):
    """Called on the client's own thread, where nothing may block."""

    def __init__(self) -> None:
        self.happened = threading.Event()

    def on_partitions_revoked(self, revoked: object) -> None:
        self.happened.set()

    def on_partitions_assigned(self, assigned: object) -> None:
        self.happened.set()


class Inbox:
    """For one thread: `take`, then `keep_alive` during long work, then `settle`.

    `reachable` is false while the brokers do not answer; the methods do not raise for that.
    """

    def __init__(self, settings: Settings, queues: Sequence[str]) -> None:
        self._settings = settings
        self._lanes: dict[TopicPartition, _Lane] = {}
        self._uncommitted: dict[TopicPartition, OffsetAndMetadata] = {}
        #: The first message of the batch on each of its partitions.
        self._in_hand: list[Delivery] = []
        self._rebalances = _Rebalances()
        self._polled_at = time.monotonic()
        self.reachable = True
        session_ms = int(settings.session_seconds * 1000)
        with broker.broker_errors(settings):
            self._consumer = KafkaConsumer(
                **broker.client_config(settings),
                group_id=broker.topic_name(settings, queues[0]),
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                allow_auto_create_topics=False,
                partition_assignment_strategy=(RoundRobinPartitionAssignor,),
                max_poll_records=BATCH,
                max_poll_interval_ms=int(settings.max_poll_seconds * 1000),
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=min(session_ms // 4, 2000),
                metrics_enabled=False,
            )
        topics = [broker.topic_name(settings, queue) for queue in queues]
        self._consumer.subscribe(topics, listener=self._rebalances)

    def take(self) -> list[Delivery]:
        """The next messages, marked as in hand. Waits a moment at most, and may give none."""
        try:
            with broker.broker_errors(self._settings):
                self._poll(want_more=not any(lane.records for lane in self._lanes.values()))
                self._commit()
                batch = self._next_batch()
                self._in_hand = list({each.partition: each for each in reversed(batch)}.values())
                self._mark_in_hand()
                return batch
        except TryLater as error:
            log.info("Not taking work just now: %s", error)
            time.sleep(0.2)
            return []

    def keep_alive(self) -> None:
        """Poll, paused, just often enough to stay in the group.

        Any sooner would let a rebalance hand the message in hand to a second worker.
        """
        if time.monotonic() - self._polled_at > self._settings.max_poll_seconds / 3:
            # Unmarked while it polls, lest a partition that moves be taken for a death.
            self._quietly(self._commit)
            self._quietly(self._poll, False)
            self._quietly(self._mark_in_hand)

    def settle(self, finished: Sequence[Delivery]) -> None:
        """Commit the finished part of the batch, and give the rest back unmarked."""
        for each in finished:
            self._uncommitted[each.partition] = _mark(each.offset + 1, 0)
            if (lane := self._lanes.get(each.partition)) and (lane.offset or 0) <= each.offset:
                lane.offset, lane.deaths = each.offset + 1, 0
                while lane.records and lane.records[0].offset <= each.offset:
                    lane.records.popleft()
        self._quietly(self._commit)

    def lag(self) -> int | None:
        """None if the brokers did not say."""
        try:
            with broker.broker_errors(self._settings):
                if not self._lanes:
                    return 0
                ends = self._consumer.end_offsets(list(self._lanes), timeout_ms=_CALL_TIMEOUT_MS)
        except TryLater:
            self.reachable = False
            return None
        self.reachable = True
        return sum(max(end - (self._lanes[each].offset or 0), 0) for each, end in ends.items())

    def abandon(self) -> None:
        """Leave the batch marked, as if this worker had died on it."""
        self._uncommitted = {}

    def close(self) -> None:
        self._quietly(self._commit)
        self._quietly(self._consumer.close, False, _CALL_TIMEOUT_MS)

    def _poll(self, want_more: bool) -> None:
        consumer = self._consumer
        if want_more:
            consumer.resume(*consumer.paused())
        elif time.monotonic() - self._polled_at > min(
            _BUSY_POLL_SECONDS, self._settings.max_poll_seconds / 4
        ):
            consumer.pause(*consumer.assignment())
        else:
            return
        fetched = consumer.poll(_IDLE_POLL_MS if want_more else 0)
        self._polled_at = time.monotonic()
        if self._rebalances.happened.is_set():
            self._start_from_commits()
            return
        for partition, records in fetched.items():
            lane = self._lanes[partition]
            lane.records.extend(each for each in records if each.offset >= (lane.offset or 0))

    def _start_from_commits(self) -> None:
        """After a rebalance nothing that we fetched can be trusted to be ours."""
        self._lanes = {}
        self._rebalances.happened.clear()
        try:
            self._lanes = {each: self._open_lane(each) for each in self._consumer.assignment()}
        except BaseException:
            self._rebalances.happened.set()
            raise

    def _open_lane(self, partition: TopicPartition) -> _Lane:
        mark = self._consumer.committed(partition, metadata=True, timeout_ms=_CALL_TIMEOUT_MS)
        ours = self._uncommitted.get(partition)
        if ours and (mark is None or ours.offset >= mark.offset):
            mark = ours
        else:
            self._uncommitted.pop(partition, None)
        if mark is None:
            self._consumer.seek_to_beginning(partition)
            return _Lane(None, deaths=0, singly_until=0)
        self._consumer.seek(partition, mark.offset)
        deaths = int(mark.metadata) if (mark.metadata or "").isdecimal() else 0
        return _Lane(mark.offset, deaths, singly_until=mark.offset + BATCH if deaths else 0)

    def _next_batch(self) -> list[Delivery]:
        if self._rebalances.happened.is_set():
            return []
        batch: list[Delivery] = []
        for partition, lane in self._lanes.items():
            for record in lane.records:
                deaths = lane.deaths if record.offset == lane.offset else 0
                delivery = Delivery(
                    partition, record.offset, record.key, record.value or b"", deaths
                )
                if record.offset < lane.singly_until:
                    return batch or [delivery]
                batch.append(delivery)
        return batch

    def _mark_in_hand(self) -> None:
        ours = [
            each
            for each in self._in_hand
            if (lane := self._lanes.get(each.partition)) and (lane.offset or 0) <= each.offset
        ]
        # Whatever happens next, short of our death, the next commit takes the marks back.
        self._uncommitted |= {each.partition: _mark(each.offset, each.deaths) for each in ours}
        if marks := {each.partition: _mark(each.offset, each.deaths + 1) for each in ours}:
            self._consumer.commit(marks, timeout_ms=_CALL_TIMEOUT_MS)

    def _commit(self) -> None:
        ours = {each: mark for each, mark in self._uncommitted.items() if each in self._lanes}
        if ours:
            self._consumer.commit(ours, timeout_ms=_CALL_TIMEOUT_MS)
        if self._lanes:  # In the midst of a rebalance we do not yet know what will be ours.
            self._uncommitted = {}

    def _quietly(self, action: Any, *arguments: object) -> None:
        try:
            with broker.broker_errors(self._settings):
                action(*arguments)
        except TryLater as error:
            log.info("Put off for now: %s", error)


def _mark(offset: int, deaths: int) -> OffsetAndMetadata:
    return OffsetAndMetadata(offset, str(deaths) if deaths else "")
