"""A feed through real services and servers, while one thing after another goes wrong."""

import contextlib
import os
import subprocess
import sys
import threading
from collections import defaultdict
from dataclasses import dataclass, field

import foxing
from foxing.api.cluster.connections import Connections
from foxing.runtime.results.store import Counts
from foxing.v1.item_pb2 import Outcome
from tests.support.cluster import SCRIPTED, Cluster
from tests.support.scripted import PLUGINS, Cue, comparable, write_page, write_pages
from tests.support.servers import wait_until

POLL_SECONDS = 6
OUTAGE_SECONDS = 5
# From this number on a page is too large to travel in its message, so it needs the blob store.
FIRST_PAGE = 400


@dataclass
class Findings:
    submitted: int
    #: Each fault, with how many items were unfinished when it struck.
    faults: list[tuple[str, int]] = field(default_factory=list)
    counts: Counts | None = None
    #: Items that differ from the embedded host's, or are missing.
    unequal: list[str] = field(default_factory=list)
    #: Items for which the monitor's topic has no outcome, or two different ones.
    not_ended_once: int = 0
    counted_by_monitor: int = 0
    poison_error: str = ""


def write_feed(folder, count):
    write_pages(folder, count - 4, first=FIRST_PAGE)
    for number in range(FIRST_PAGE, FIRST_PAGE + count - 4, 3):
        (folder / f"{number:05d}.txt").write_text(f"Page {number} from Lieth at 300 dpi")
    # Named so that they fall among the others.
    for share, cue in ((0.2, Cue.CRASH), (0.4, Cue.SLOW), (0.6, Cue.KILL_HOST)):
        write_page(folder / f"{FIRST_PAGE + int(count * share):05d}-{cue.name}.png", cue=cue)
    (folder / "empty.png").touch()


def fault_run(folder, kafka, postgres, s3, items, slow_seconds):
    assert slow_seconds > POLL_SECONDS
    scans = folder / "scans"
    write_feed(scans, items)
    findings = Findings(items)
    limits = {"max_poll_seconds": POLL_SECONDS, "max_backlog": items // 10, "partitions": 4}
    with Cluster(folder, kafka, postgres, s3, **limits) as cluster:
        recognize = (*SCRIPTED, f"--engine-option=slow_seconds={slow_seconds}")
        extract = ("extract", "--extractor=capitals")
        commands = [
            ("ingest",),
            recognize,
            ("align",),
            extract,
            ("score",),
            ("results",),
            ("monitor",),
        ]
        services = {command[0]: cluster.start(*command) for command in commands}
        cluster.start(*recognize)
        cluster.wait_until_ready()
        with _restarting(cluster), Connections(cluster.settings) as stores:
            feeder = _Feeder(cluster, scans)
            faults = {f"kill -9 of {name}": each.kill for name, each in services.items()}
            faults["kill -9 of submit"] = lambda: feeder.kill_and_start(stores)
            for name, server in (("broker", kafka), ("database", postgres), ("blob store", s3)):
                faults[f"{name} outage"] = lambda server=server: _outage(server)
            try:
                for turn, (name, strike) in enumerate(faults.items(), 1):
                    counts = _wait_for(stores, ended=items * turn // (len(faults) + 6))
                    findings.faults.append((name, items - counts.done - counts.failed))
                    strike()
                _wait_for(stores, ended=items)
                feeder.process.wait(120)
            finally:
                feeder.process.kill()
            wait_until(lambda: _drained(cluster), 120, "the queues to empty")
            findings.counts = _wait_for(stores, ended=items)
            findings.not_ended_once = _not_ended_once(cluster, items)
            findings.counted_by_monitor = _monitor_count(services["monitor"], items)
        foxing.export(folder / "cluster", settings=cluster.settings)
    _compare_with_embedded(folder, scans, findings)
    return findings


class _Feeder:
    def __init__(self, cluster, scans):
        self._command = [sys.executable, "-m", "foxing", "submit", scans, "--truth", scans]
        self._command += ["--engine=scripted"]
        self._environment = os.environ | cluster.variables()
        self._log = cluster.folder / "submit.log"
        self._start()

    def _start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stderr=log)

    def kill_and_start(self, stores):
        """A submit that finds no broker when it starts gives up, so this waits until it works."""

        def admitted():
            counts = stores.results.counts()["default"]
            return counts.waiting + counts.done + counts.failed

        self.process.kill()
        self.process.wait()
        before = admitted()
        self._start()
        wait_until(lambda: admitted() > before or self.process.poll() is not None, 120)


@contextlib.contextmanager
def _restarting(cluster):
    """Starts again whatever dies, as an orchestrator would."""
    over = threading.Event()

    def supervise():
        while not over.wait(0.2):
            for service in cluster.services:
                if not service.running:
                    service.start()

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        over.set()
        supervisor.join()


def _outage(server):
    server.kill()
    threading.Event().wait(OUTAGE_SECONDS)
    server.start()


def _wait_for(stores, ended):
    def reached():
        counts = stores.results.counts().get("default", Counts())
        return counts.done + counts.failed >= ended and counts

    return wait_until(reached, 300, f"{ended} items to end")


def _drained(cluster):
    status = foxing.status(settings=cluster.settings)
    return not any(each.waiting for each in (*status.queues, *status.collections.values()))


def _not_ended_once(cluster, items):
    endings = defaultdict(set)
    for message in cluster.messages("finished"):
        outcome = Outcome.FromString(message.value)
        endings[outcome.id].add(outcome.cause)
    return abs(items - len(endings)) + sum(len(causes) > 1 for causes in endings.values())


def _monitor_count(monitor, items):
    def counted():
        return monitor.get("/readyz") and int(monitor.metric("foxing_window_items", window="1h"))

    with contextlib.suppress(TimeoutError):
        wait_until(lambda: (counted() or 0) >= items, 60)
    return counted()


def _compare_with_embedded(folder, scans, findings):
    """The poison page kills its host, so the embedded run goes without it."""
    (poison,) = scans.glob(f"*{Cue.KILL_HOST.name}*")
    poison.unlink()
    command = ["run", scans, "--truth", scans, "--out", folder / "embedded"]
    subprocess.run(
        [sys.executable, "-m", "foxing", *command, "--engine=scripted", "--extractor=capitals"],
        env=os.environ | {"PYTHONPATH": str(PLUGINS)},
        capture_output=True,
    )
    served, embedded = comparable(folder / "cluster"), comparable(folder / "embedded")
    findings.poison_error = served[0].pop(poison.stem)["error"]
    for ours, theirs in zip(served, embedded, strict=True):
        findings.unequal += [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
