"""What has become of the submitted items: status, failures, and the output folder."""

import contextlib
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from foxing.api.cluster.connections import Connections
from foxing.api.plan import DEFAULT_COLLECTION
from foxing.api.run_folder import database_in, sole_writer
from foxing.api.state import refuse_study
from foxing.errors import BadItem, WrongCall
from foxing.report import outputs
from foxing.report.summary import Summary
from foxing.runtime.cluster.broker import Queue, Topics
from foxing.runtime.cluster.publisher import letter_for
from foxing.runtime.results import pruning
from foxing.runtime.results.mirror import mirrored
from foxing.runtime.results.schema import Status
from foxing.runtime.results.store import Counts
from foxing.runtime.settings import Settings
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Item


@dataclass(frozen=True)
class ClusterStatus:
    collections: dict[str, Counts]
    queues: list[Queue]


def status(collection: str | None = None, *, settings: Settings | None = None) -> ClusterStatus:
    with Connections(settings) as cluster:
        return ClusterStatus(cluster.results.counts(collection), Topics(cluster.settings).queues())


def progress(cluster: Connections, collection: str | None) -> Iterator[Counts]:
    """The counts, again and again, until nothing waits."""
    while True:
        started = time.monotonic()
        counts = Counts(*map(sum, zip(*cluster.results.counts(collection).values(), strict=True)))
        # Counting costs more as a collection grows, and must stay a small load on the database.
        pause = max(0.25, 10 * (time.monotonic() - started))
        yield counts
        if not counts.waiting:
            return
        time.sleep(pause)


def wait(collection: str | None = None, *, settings: Settings | None = None) -> Counts:
    with Connections(settings) as cluster:
        for counts in progress(cluster, collection):  # noqa: B007
            pass
        return counts


def failed(collection: str | None = None, *, settings: Settings | None = None) -> Iterator[Item]:
    with Connections(settings) as cluster:
        for name in cluster.results.counts(collection):
            yield from cluster.results.finished(name, Status.FAILED)


def retry(
    collection: str | None = None, names: Collection[str] = (), *, settings: Settings | None = None
) -> int:
    """Send failed items, or those named, again from the start. Returns how many were sent."""

    def send(item: Item) -> None:
        item.submitted_at = time.time()
        cluster.publisher.send([letter_for(item, cluster.blobs)])

    with Connections(settings) as cluster:
        return sum(
            cluster.results.retry(item.id, send)
            for item in failed(collection, settings=settings)
            if not names or item.name in names
        )


def export(
    out: str | Path,
    collection: str = DEFAULT_COLLECTION,
    *,
    formats: Sequence[str] = outputs.DEFAULT_FORMATS,
    settings: Settings | None = None,
) -> Summary:
    """Write the folder that `run` would have. Files that are up to date are left alone."""
    out = Path(out)
    outputs.check_formats(formats)
    refuse_study(out)
    with Connections(settings) as cluster:
        if not cluster.results.counts(collection):
            known = ", ".join(cluster.results.counts()) or "none"
            raise WrongCall(f"Nothing was submitted to '{collection}'. Collections: {known}.")
        with sole_writer(out), contextlib.closing(database_in(out)) as records:
            items = cluster.results.finished(collection)
            written = (_written(cluster, item, out, formats) for item in items)
            return outputs.write_totals(mirrored(written, records, DEFAULT_COLLECTION), out)


def prune(*, dry_run: bool = False, settings: Settings | None = None) -> pruning.Pruned:
    with Connections(settings) as cluster:
        return pruning.prune(cluster.database, cluster.blobs, dry_run)


def _written(cluster: Connections, item: Item, out: Path, formats: Sequence[str]) -> Item:
    if not item.HasField("failure") and not outputs.has_outputs(item, out, formats):
        try:
            cluster.blobs.fetch(item, pruning.read_by_export(item))
            outputs.write_item(item, out, formats)
        except BadItem as error:
            fail(item, "results", Cause.CAUSE_BAD_INPUT, str(error))
    if item.HasField("failure"):
        outputs.remove_outputs(item.name, out)
    return item
