"""Sends messages, and returns only once the brokers have them all."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kafka import KafkaProducer

from foxing.runtime.blob_store import BlobStore
from foxing.runtime.cluster import broker
from foxing.runtime.cluster.envelopes import seal
from foxing.runtime.settings import Settings
from foxing.v1.item_pb2 import Item

_DELIVERY_TIMEOUT_MS = 2 * broker.REQUEST_TIMEOUT_MS


class Letter(NamedTuple):
    queue: str
    key: bytes | None
    value: bytes


def letter_for(item: Item, blobs: BlobStore) -> Letter:
    """Addressed to wherever the item goes next."""
    if item.HasField("failure"):
        queue = broker.DEAD_LETTERS
    else:
        queue = broker.queue_of(item.route[0]) if item.route else broker.RESULTS
    return Letter(queue, item.id.encode(), seal(item, blobs))


class Publisher:
    """Safe to share between threads. Raises `TryLater` while the brokers are away."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.topics = broker.Topics(settings)
        self._turns: dict[str, Iterator[int]] = defaultdict(
            lambda: itertools.count(random.randrange(1000))
        )
        with broker.broker_errors(settings):
            self._producer = KafkaProducer(
                **broker.client_config(settings),
                acks="all",
                enable_idempotence=True,
                allow_auto_create_topics=False,
                delivery_timeout_ms=_DELIVERY_TIMEOUT_MS,
                max_block_ms=broker.REQUEST_TIMEOUT_MS,
                # `send` flushes, so this only gathers one call's letters into few requests.
                linger_ms=1000,
                batch_size=256 * 1024,
                metrics_enabled=False,
            )

    def send(self, letters: Sequence[Letter]) -> None:
        self.topics.ensure(*{letter.queue for letter in letters})
        with broker.broker_errors(self._settings):
            receipts = []
            for queue, key, value in letters:
                topic = broker.topic_name(self._settings, queue)
                partition = self._partition(queue, topic)
                receipts.append(self._producer.send(topic, value, key, partition=partition))
            patience = _DELIVERY_TIMEOUT_MS / 1000 + 5
            self._producer.flush(patience)
            for receipt in receipts:
                receipt.get(patience)

    def close(self) -> None:
        self._producer.close(timeout=0)

    def _partition(self, queue: str, topic: str) -> int | None:
        """Work is dealt in turn, which loads workers more evenly than a hash.

        Outcomes go by key, so that the monitor sees an item's copies together.
        """
        if queue == broker.FINISHED:
            return None
        return next(self._turns[queue]) % len(self._producer.partitions_for(topic))
