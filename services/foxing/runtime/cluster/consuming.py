"""The loop of a service: take messages, have them dealt with, commit."""

import contextlib
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Protocol

from foxing.errors import FoxingError
from foxing.runtime.cluster.health import Health
from foxing.runtime.cluster.inbox import Delivery, Inbox
from foxing.runtime.cluster.metrics import StageMetrics

_TICK = 0.25
_SURVEY_SECONDS = 5


class Handler(Protocol):
    metrics: StageMetrics

    def handle(self, batch: Sequence[Delivery]) -> int:
        """Deal with the first so many messages, at least one, and say how many.

        It may block for long. It returns only when all that it sent on is acknowledged.
        """


def consume(inbox: Inbox, handler: Handler, health: Health, stop: threading.Event) -> None:
    """Until `stop` is set; the work in hand is then finished and committed."""
    surveyed_at = 0.0

    def keep_house() -> None:
        nonlocal surveyed_at
        health.beat()
        if time.monotonic() - surveyed_at > _SURVEY_SECONDS:
            if (lag := inbox.lag()) is not None:
                handler.metrics.lag.set(lag)
            health.set_obstacle("broker", not inbox.reachable)
            surveyed_at = time.monotonic()

    with contextlib.closing(inbox), ThreadPoolExecutor(1, thread_name_prefix="work") as thread:
        while not stop.is_set():
            keep_house()
            if not (batch := inbox.take()):
                continue
            work = thread.submit(handler.handle, batch)
            while not wait([work], _TICK).done:
                inbox.keep_alive()
                keep_house()
                health.set_obstacle("draining", stop.is_set())
            if not isinstance(work.exception(), FoxingError | None):
                inbox.abandon()  # A bug, which one of these messages may set off every time.
            inbox.settle(batch[: work.result()])
