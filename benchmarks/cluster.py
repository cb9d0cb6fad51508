"""The cluster form against the embedded host, on the same cores: python -m benchmarks.cluster

Kafka, PostgreSQL and the S3 store run on those cores too.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa
from PIL import Image

import foxing
from benchmarks.measure import FOXING, measure, print_table
from benchmarks.pages import benchmark_pages
from foxing.api.cluster.connections import Connections
from foxing.runtime.blob_store import open_object_store
from foxing.runtime.embedded import usable_cores
from tests.support.cluster import SCRIPTED, Cluster
from tests.support.scripted import Cue
from tests.support.servers import S3, Kafka, Postgres, wait_until

PAGES_A_DAY = 1_000_000
CORES = usable_cores()
Servers = tuple[Kafka, Postgres, S3]


def cpu_seconds(pid: int) -> float:
    """Of a running process, with its children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            seconds += sum(cpu_seconds(int(child)) for child in children.read_text().split())
    return seconds


class Bench:
    """Services that are warm and settled in their groups, as in a running feed."""

    def __init__(self, cluster: Cluster, servers: Servers, workers: list[tuple[str, ...]]) -> None:
        self.cluster = cluster
        commands = [("ingest",), *workers, ("results",)]
        self.services = [(command[0], cluster.start(*command)) for command in commands]
        self._processes = [(name, each.process) for name, each in self.services]
        self._processes += [(type(each).__name__, each.process) for each in servers]
        cluster.wait_until_ready()
        wait_until(lambda: sum(queue.workers for queue in self._queues()) == len(commands))

    def _queues(self) -> list:
        return foxing.status(settings=self.cluster.settings).queues

    def _cpu(self) -> Counter[str]:
        used: Counter[str] = Counter()
        for name, process in self._processes:
            used[name] += cpu_seconds(process.pid)
        return used

    def carry(self, folder: Path, *flags: str) -> tuple[float, Counter[str]]:
        """Seconds until all is stored, the start of `foxing submit` included, and CPU seconds."""
        before = self._cpu()
        command = [*FOXING, "submit", folder, "--wait", f"--collection={folder.name}", *flags]
        cost = measure(command, self.cluster.variables())
        used = self._cpu()
        used.subtract(before)
        used["submit"] = cost.cpu_seconds
        return cost.wall_seconds, used


@contextlib.contextmanager
def bench(folder: Path, servers: Servers, workers: list[tuple[str, ...]]) -> Iterator[Bench]:
    with Cluster(folder, *servers, partitions=12, session_seconds=20) as cluster:
        yield Bench(cluster, servers, workers)


def tiny_pages(folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        page = Image.new("L", (Cue.READ, 40), 255)
        page.putdata(f"{folder.name} {number}".encode())
        page.save(folder / f"{number}.png")
    return folder


def real_pages(folder: Path, copies: int) -> int:
    """Each copy ends in a byte of its own, so that no store can take it for another."""
    images = [page.image for page in benchmark_pages()]
    for copy in range(copies):
        (folder / str(copy)).mkdir(parents=True)
        for number, image in enumerate(images):
            target = folder / str(copy) / f"{number}{image.suffix}"
            target.write_bytes(image.read_bytes() + bytes([copy]))
    return copies * len(images)


def stored_bytes(cluster: Cluster) -> tuple[int, int]:
    """In the blob store, and in the database."""
    store = open_object_store(cluster.settings.blobs, cluster.settings.s3_endpoint)
    with Connections(cluster.settings) as stores, stores.database.reading() as connection:
        rows = connection.scalar(sa.text("SELECT pg_total_relation_size('items')"))
    return sum(entry["size"] for entry in store.list().collect()), rows


def without_an_engine(folder: Path, servers: Servers, items: int) -> tuple[float, float]:
    """Items a second on tiny pages, and seconds for the real ones."""
    flags = ("--engine=scripted", "--steps=text")
    with bench(folder, servers, [(*SCRIPTED, "--engine-option=mended=true")]) as idle:
        rows = []
        for name, count in (("first", items // 10), ("rest", items - items // 10)):
            seconds, used = idle.carry(tiny_pages(folder / name, count), *flags)
            memory = {stage: each.resident_megabytes() for stage, each in idle.services}
            rows.append([memory[stage] for stage in ("ingest", "recognize", "results")])
        real_seconds, _ = idle.carry(folder / "real", *flags)
    embedded = [
        measure([*FOXING, "run", *inputs, "--out", folder / out, *flags], idle.cluster.variables())
        for out, inputs in (
            ("few", [folder / "first"]),
            ("many", [folder / "first", folder / "rest"]),
        )
    ]
    print_table(
        ["Items so far", "ingest, MB", "recognize, MB", "results, MB", "`foxing run`, peak MB"],
        [
            (so_far, *(f"{mb:.0f}" for mb in row), f"{cost.peak_megabytes:.0f}")
            for so_far, row, cost in zip((items // 10, items), rows, embedded, strict=True)
        ],
    )
    print_table(
        ["CPU ms a tiny page", *used], [["", *(f"{1000 * s / count:.2f}" for s in used.values())]]
    )
    return count / seconds, real_seconds


def with_the_engine(folder: Path, servers: Servers, pages: int, steps: str) -> tuple[float, float]:
    """Seconds in the embedded host, and in the cluster."""
    embedded = measure(
        [*FOXING, "run", folder / "real", "--out", folder / "out", f"--steps={steps}"]
    )
    workers = [("recognize",)] * CORES + [("extract",)] * ("entities" in steps)
    with bench(folder, servers, workers) as full:
        seconds, used = full.carry(folder / "real", f"--steps={steps}")
        memory = {name: each.resident_megabytes() for name, each in full.services}
        unpruned, _ = stored_bytes(full.cluster)
        subprocess.run(
            [*FOXING, "prune"],
            env=os.environ | full.cluster.variables(),
            capture_output=True,
            check=True,
        )
        pruned, rows = stored_bytes(full.cluster)
    print_table(
        ["Process", "CPU seconds a page", "Cores for a million pages a day", "MB a replica"],
        [
            (
                name,
                f"{s / pages:.3f}",
                f"{s / pages * PAGES_A_DAY / 86400:.2f}",
                f"{memory[name]:.0f}" if name in memory else "",
            )
            for name, s in used.items()
        ],
    )
    stores = {"Blobs, until pruned": unpruned, "Blobs, pruned": pruned, "Database": rows}
    print_table(
        ["Store", "GB for a million pages"],
        [(name, f"{size / pages * PAGES_A_DAY / 1e9:,.0f}") for name, size in stores.items()],
    )
    shutil.rmtree(folder / "out")
    return embedded.wall_seconds, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=3, help="of the real pages")
    parser.add_argument("--items", type=int, default=10_000, help="tiny pages")
    parser.add_argument("--steps", default="text,entities", help="for the real pages")
    arguments = parser.parse_args()
    with (
        Kafka() as kafka,
        Postgres() as postgres,
        S3() as s3,
        tempfile.TemporaryDirectory() as name,
    ):
        folder, servers = Path(name), (kafka, postgres, s3)
        pages = real_pages(folder / "real", arguments.copies)
        tiny_rate, idle_seconds = without_an_engine(folder, servers, arguments.items)
        time.sleep(2)  # The servers finish writing what that left them.
        embedded, served = with_the_engine(folder, servers, pages, arguments.steps)
    rates = {
        f"Embedded host, {pages} real pages": pages / embedded,
        "Cluster, the same pages": pages / served,
        "Cluster, the same pages, an engine that does nothing": pages / idle_seconds,
        "Cluster, tiny pages, an engine that does nothing": tiny_rate,
    }
    print_table(
        [f"On {CORES} cores", "Pages a second", "Against the first"],
        [(name, f"{rate:.2f}", f"{rate * embedded / pages:.2f}x") for name, rate in rates.items()],
    )


if __name__ == "__main__":
    main()
