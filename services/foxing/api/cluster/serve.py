"""The services. Each runs in the calling thread until `stop` is set, and then drains."""

import contextlib
import logging
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from foxing.errors import TryLater
from foxing.runtime.cluster import broker
from foxing.runtime.cluster.consuming import Handler, consume
from foxing.runtime.cluster.direct_calls import stage_service
from foxing.runtime.cluster.grpc_server import Service, grpc_endpoint
from foxing.runtime.cluster.health import Health, http_endpoint
from foxing.runtime.cluster.inbox import Inbox
from foxing.runtime.cluster.metrics import WAITING
from foxing.runtime.cluster.publisher import Publisher
from foxing.runtime.cluster.stage_handler import StageHandler
from foxing.runtime.logs import keep_secret
from foxing.runtime.patience import Patience
from foxing.runtime.settings import Settings
from foxing.runtime.stage import StageSpec
from foxing.runtime.worker import Worker

log = logging.getLogger(__name__)

_COUNT_WAITING_SECONDS = 5


class _Process:
    """What every service has."""

    def __init__(
        self, settings: Settings, stop: threading.Event, stack: contextlib.ExitStack
    ) -> None:
        self.settings, self.stop, self.stack = settings, stop, stack
        self.health = Health()
        self.patiently = Patience(
            settings.outage_seconds, stop, lambda away: self.health.set_obstacle("outage", away)
        )
        self._beside: list[Future[Any]] = []

    def serve_grpc(self, services: Sequence[Service]) -> None:
        self.stack.enter_context(grpc_endpoint(self.settings, self.health, services))

    def run_beside(self, task: Callable[[], object]) -> None:
        """Run a task that ends when `stop` is set. Should it end sooner, so does the service."""
        future = self.stack.enter_context(ThreadPoolExecutor(1)).submit(task)
        self.stack.callback(self.stop.set)
        future.add_done_callback(lambda _: self.stop.set())
        self._beside.append(future)

    def consume(self, queues: Sequence[str], handler: Handler, publisher: Publisher) -> None:
        self.patiently(publisher.topics.ensure, *queues)
        inbox = self.patiently(Inbox, self.settings, queues)
        self.announce_ready()
        consume(inbox, handler, self.health, self.stop)
        for future in self._beside:
            if future.done():
                future.result()

    def announce_ready(self) -> None:
        self.health.set_obstacle("starting", False)
        log.info("Ready")


@contextlib.contextmanager
def _process(settings: Settings, stop: threading.Event) -> Iterator[_Process]:
    keep_secret(settings.secrets())
    with contextlib.ExitStack() as stack:
        process = _Process(settings, stop, stack)
        stack.enter_context(http_endpoint(settings, process.health))
        try:
            yield process
        except TryLater as error:
            if not stop.is_set():
                raise
            log.warning("Stopped waiting: %s", error)
    log.info("Stopped")


def _started_worker(process: _Process, spec: StageSpec) -> Worker:
    settings = process.settings
    worker = process.stack.enter_context(Worker([spec], settings.timeout, settings.attempts))
    worker.warm_up()
    return worker


def _consume_stage(
    process: _Process, spec: StageSpec, worker: Worker, publisher: Publisher
) -> None:
    cache = Path(process.stack.enter_context(tempfile.TemporaryDirectory(prefix="foxing-")))
    handler = StageHandler(spec, worker, publisher, process.settings, process.patiently, cache)
    process.consume([broker.queue_of(spec.step)], handler, publisher)
    if handler.gave_up:
        raise handler.gave_up


def serve_stage(
    spec: StageSpec, settings: Settings, stop: threading.Event, *, direct_only: bool = False
) -> None:
    with _process(settings, stop) as process:
        worker = _started_worker(process, spec)
        process.serve_grpc([stage_service(spec.step, worker)])
        if direct_only:
            process.announce_ready()
            stop.wait()
            return
        with contextlib.closing(process.patiently(Publisher, settings)) as publisher:
            _consume_stage(process, spec, worker, publisher)


def serve_ingest(
    spec: StageSpec, settings: Settings, stop: threading.Event, feed: str | None, **job: Any
) -> None:
    """The ingest stage, the API, and a watch on `feed`, for which `job` is as for `submit`."""
    from foxing.api.cluster.connections import Connections
    from foxing.api.cluster.ingest_api import ingest_service
    from foxing.api.cluster.submit import submit

    with Connections(settings) as cluster, _process(settings, stop) as process:
        worker = _started_worker(process, spec)
        process.patiently(lambda: (cluster.results, cluster.publisher))
        process.serve_grpc([stage_service(spec.step, worker), ingest_service(cluster, stop)])
        if feed:
            process.run_beside(
                lambda: process.patiently(
                    submit, feed, watch=True, settings=settings, stop=stop, **job
                )
            )
        _consume_stage(process, spec, worker, cluster.publisher)


def serve_results(settings: Settings, stop: threading.Event) -> None:
    from foxing.api.cluster.connections import Connections
    from foxing.runtime.cluster.results_handler import ResultsHandler

    def count_waiting() -> None:
        engines = {"default"}
        while not stop.is_set():
            with contextlib.suppress(TryLater):
                waiting = cluster.results.waiting_by_engine()
                engines.update(waiting)
                for engine in engines:
                    WAITING.labels(engine).set(waiting.get(engine, 0))
            stop.wait(_COUNT_WAITING_SECONDS)

    with Connections(settings) as cluster, _process(settings, stop) as process:
        process.serve_grpc([])
        results, publisher = process.patiently(lambda: (cluster.results, cluster.publisher))
        process.run_beside(count_waiting)
        handler = ResultsHandler(results, cluster.blobs, publisher, process.patiently)
        process.consume([broker.RESULTS, broker.DEAD_LETTERS], handler, publisher)


def serve_monitor(settings: Settings) -> None:
    """Faust handles the signals that stop it."""
    from foxing.monitor.service import serve

    with _process(settings, threading.Event()) as process:
        process.serve_grpc([])
        process.patiently(broker.Topics(settings).ensure, broker.FINISHED)
        serve(settings, process.health)
