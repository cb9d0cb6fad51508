"""The embedded host: a pool of workers, each of which takes an item along its whole route."""

import os
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Self

from foxing.runtime.settings import DEFAULT_TIMEOUT
from foxing.runtime.stage import StageSpec
from foxing.runtime.worker import Worker
from foxing.v1.item_pb2 import Item


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class EmbeddedHost:
    """Leaving its `with` block ends the workers at once, so call `drain` first to wait for them."""

    def __init__(
        self, specs: Sequence[StageSpec], workers: int, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        self._workers = [Worker(specs, timeout) for _ in range(workers)]
        # Last in, first out: a light load keeps using the workers that are already started.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        # A spare thread for each worker lets it start an item while its last result is stored.
        self._threads = ThreadPoolExecutor(2 * workers, thread_name_prefix="worker")
        self._unfinished: set[Future[None]] = set()

    def submit(self, item: Item, on_result: Callable[[Item], None]) -> None:
        """Blocks while the pool is full. `on_result` runs in another thread.

        What it or a worker raises comes out of a later `submit` or `drain`.
        """
        self._wait_for(at_most=2 * len(self._workers) - 1)
        self._unfinished.add(self._threads.submit(self._work, item, on_result))

    def drain(self) -> None:
        self._wait_for(at_most=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)

    def _work(self, item: Item, on_result: Callable[[Item], None]) -> None:
        worker = self._idle.get()
        try:
            result = worker.process(item)
        finally:
            self._idle.put(worker)
        on_result(result)

    def _wait_for(self, at_most: int) -> None:
        while len(self._unfinished) > at_most:
            finished, self._unfinished = wait(self._unfinished, return_when=FIRST_COMPLETED)
            for future in finished:
                future.result()
