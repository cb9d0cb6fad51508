"""Takes a study's items through the stages, on this machine or on a cluster."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import foxing
from foxing.api.run_folder import database_in
from foxing.runtime.blob_store import blobs_in
from foxing.runtime.embedded import EmbeddedHost
from foxing.runtime.results.admission import Admission, Applicant, digest_of
from foxing.runtime.results.database import Database
from foxing.runtime.results.store import Results
from foxing.runtime.settings import Settings
from foxing.runtime.stage import StageSpec
from foxing.v1.item_pb2 import Item

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger(__name__)

_BATCH = 50


class Host(Protocol):
    """Finished items are kept by name, so that sending one again costs nothing."""

    def working(
        self, specs: Sequence[StageSpec], bar: "tqdm[None]"
    ) -> contextlib.AbstractContextManager[None]:
        """Items are sent within this block. The bar counts them as they end."""

    def send(self, items: Iterable[Item], fingerprint: str) -> None:
        """`fingerprint` sums up what their results depend on, besides their files and request."""

    def wait(self) -> None: ...

    def result(self, name: str) -> Item: ...

    def close(self) -> None: ...


class _Store:
    def __init__(self, database: Database, collection: str, again: bool) -> None:
        self._database, self._collection, self._again = database, collection, again
        self._results = Results(database)

    def result(self, name: str) -> Item:
        found = self._results.find(self._collection, name)
        assert found, "it has been sent"
        return found[1]

    def _admitted(self, items: Iterable[Item], fingerprint: str) -> Iterator[list[Applicant]]:
        settings = digest_of(foxing.__version__, fingerprint)
        admission = Admission(self._database, settings, again=self._again)
        rest = iter(items)
        while batch := list(islice(rest, _BATCH)):
            for item in batch:
                item.collection = self._collection
            origins = (digest_of(self._collection, item.name.casefold()) for item in batch)
            applicants = [
                Applicant(item, key, key) for item, key in zip(batch, origins, strict=True)
            ]
            admission.admit(applicants, feed="")
            yield applicants


class ThisMachine(_Store):
    def __init__(self, out: Path, workers: int, timeout: float, again: bool) -> None:
        super().__init__(database_in(out), "study", again)
        self._workers, self._timeout = workers, timeout

    @contextlib.contextmanager
    def working(self, specs: Sequence[StageSpec], bar: "tqdm[None]") -> Iterator[None]:
        self._bar = bar
        with EmbeddedHost(specs, self._workers, self._timeout) as self._pool:
            yield

    def send(self, items: Iterable[Item], fingerprint: str) -> None:
        for applicants in self._admitted(items, fingerprint):
            for applicant in applicants:
                if applicant.already_done:
                    self._bar.update()
                else:
                    self._pool.submit(applicant.item, self._keep)

    def wait(self) -> None:
        self._pool.drain()

    def close(self) -> None:
        self._database.close()

    def _keep(self, item: Item) -> None:
        for blob in blobs_in(item):
            blob.ClearField("content")
        self._results.save([item])
        self._bar.update()


class Cluster(_Store):
    """Its services have their own settings, so the specs say only which of them are needed."""

    def __init__(self, settings: Settings, out: Path, scratch: Path, again: bool) -> None:
        from foxing.api.cluster.connections import Connections

        self._closing = contextlib.ExitStack()
        self._cluster, self._scratch = self._closing.enter_context(Connections(settings)), scratch
        collection = f"study-{digest_of(str(out.resolve()))[:12]}"
        super().__init__(self._cluster.database, collection, again)
        self._sent = 0
        self._checked_queues: set[str] = set()

    @contextlib.contextmanager
    def working(self, specs: Sequence[StageSpec], bar: "tqdm[None]") -> Iterator[None]:
        self._bar, self._sent = bar, 0
        yield

    def send(self, items: Iterable[Item], fingerprint: str) -> None:
        from foxing.api.cluster.submit import Submitter
        from foxing.api.intake import Parcel
        from foxing.api.plan import Plan
        from foxing.ingest.arrival import Arrival
        from foxing.runtime.patience import Patience

        patiently = Patience(self._cluster.settings.outage_seconds, threading.Event())
        for applicants in self._admitted(items, fingerprint):
            plan = Plan(engine=applicants[0].item.request.engine or "none")
            submitter = Submitter(self._cluster, plan, patiently, self._scratch, again=False)
            while submitter.backlog_is_high():
                time.sleep(0.5)
            submitter.add(Parcel(Arrival("", None, ""), applicants))
            submitter.flush()
            self._sent += len(applicants)
            self._warn_of_idle(submitter.counts.queues - self._checked_queues)

    def wait(self) -> None:
        from foxing.api.cluster.results import progress

        for counts in progress(self._cluster, self._collection):
            self._bar.update(max(self._sent - counts.waiting - self._bar.n, 0))

    def close(self) -> None:
        self._closing.close()

    def _warn_of_idle(self, needed: set[str]) -> None:
        self._checked_queues |= needed
        if needed:
            served = {each.name for each in self._cluster.publisher.topics.queues() if each.workers}
            for name in sorted(needed - served):
                log.warning("No worker serves %s now; the study waits for one.", name)
