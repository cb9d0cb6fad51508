"""What a study notes on its way, beside its figures."""

import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Iterator

from foxing.report.study.results import Failure, Maker
from foxing.v1.item_pb2 import Item

log = logging.getLogger(__name__)


class Record:
    def __init__(self) -> None:
        self.failures: list[Failure] = []
        self.makers: dict[Maker, None] = {}
        #: By stage or other work. A result that an earlier run made counts what it cost then.
        self.cpu_seconds: dict[str, float] = defaultdict(float)

    def leave_out(self, name: str, error: str) -> None:
        log.error("Left out: %s: %s", name, error)
        self.failures.append(Failure(name, error))

    def note(self, result: Item) -> None:
        if result.HasField("failure"):
            self.leave_out(result.name, result.failure.message)
        for step in result.provenance:
            self.cpu_seconds[step.stage] += step.cpu_seconds
            self.makers[Maker(step.stage, step.component, step.version, step.model)] = None

    @contextlib.contextmanager
    def timing(self, work: str) -> Iterator[None]:
        started = time.thread_time()
        yield
        self.cpu_seconds[work] += time.thread_time() - started
