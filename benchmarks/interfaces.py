"""Time and memory of each feature through each interface: python -m benchmarks.interfaces"""

import argparse
import contextlib
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import grpc

import foxing
from benchmarks.interface_inputs import SIZES, write_inputs
from benchmarks.measure import FOXING, measure, print_table
from foxing.document.blobs import blob_of_bytes
from foxing.runtime.blob_store import BlobStore
from foxing.v1.item_pb2 import Item
from foxing.v1.services_pb2 import ProcessRequest
from foxing.v1.services_pb2_grpc import StageServiceStub
from tests.support.cluster import Cluster, Service
from tests.support.servers import S3, Kafka, Postgres, wait_until


class Feature(NamedTuple):
    name: str
    #: Both run in a folder from `write_inputs`, in the order of FEATURES.
    command: str
    call: str
    #: The services that a direct caller asks in turn, where there are any.
    stages: tuple[str, ...] = ()
    #: The keywords of `foxing.submit`.
    job: dict[str, object] | None = None


def _on_ocr(name: str, flags: str, job: dict[str, object], *stages: str) -> Feature:
    keywords = job | ({"kb": "../base.kb"} if job["steps"] == "links" else {})
    command = f"run ocr.txt --steps {job['steps']} {flags} --again --out by-command"
    call = f"run('ocr.txt', 'by-call', again=True, **{keywords})"
    return Feature(name, command, call, ("ingest", *stages), {"inputs": "ocr.txt"} | job)


FEATURES = (
    Feature(
        "Read a scan",
        "run scan.jpg --steps text --out scan-a",
        "run('scan.jpg', 'scan-b', steps='text')",
        ("recognize",),
        {"inputs": "scan.jpg", "steps": "text"},
    ),
    _on_ocr("Estimate CER", "", {"steps": "text"}),
    _on_ocr(
        "Align and score", "--truth truth", {"steps": "text", "truth": "truth"}, "align", "score"
    ),
    _on_ocr("Correct", "--correct", {"steps": "text", "correct": True}, "correct"),
    _on_ocr("Entities", "", {"steps": "entities"}, "extract"),
    _on_ocr("Entities and links", "--kb ../base.kb", {"steps": "links"}, "extract"),
    _on_ocr("Events", "", {"steps": "events"}, "extract"),
    Feature(
        "Many texts, all steps",
        "run items --out run",
        "run('items', 'run-b')",
        job={"inputs": "items", "steps": "entities,events"},
    ),
    Feature("`text`", "text ocr.txt", "text('ocr.txt')"),
    Feature(
        "`compare`", "compare truth/ocr.txt ocr.txt", "compare('truth/ocr.txt', 'ocr.txt').cer"
    ),
    Feature("`correct`", "correct ocr.txt", "correct_text('ocr.txt')"),
    Feature("`quality estimate`", "quality estimate ocr.txt", "estimate_cer('ocr.txt')"),
    Feature("`quality worklist`", "quality worklist run", "work_list('run')"),
    Feature("`search`, with indexing", "search run London", "search_run('run-b', 'London')"),
    Feature("`search`", "search run prisoner", "search_run('run', 'prisoner')"),
    Feature("`risk`", "risk run magistrate", "risk('run', 'magistrate')"),
    Feature("`tag`", "tag corpus.conll", "tag('corpus.conll')"),
    Feature(
        "`score`",
        "score corpus.conll corpus.conll",
        "score_entities('corpus.conll', 'corpus.conll')",
    ),
    Feature(
        "`diagnose`",
        "diagnose truth --truth truth/ocr.txt --output ocr.txt",
        "diagnose('truth', truth='truth/ocr.txt', output='ocr.txt')",
    ),
    Feature("`kb build`", "kb build entries.jsonl --out a.kb", "build_kb('entries.jsonl', 'b.kb')"),
    Feature(
        "`train entities`, CRF",
        "train entities corpus.conll --system crf --out crf-a",
        "train_entities('corpus.conll', 'crf-b', system='crf')",
    ),
    Feature(
        "`train corrector`",
        "train corrector items --lang en --out a.npz",
        "train_corrector('items', 'b.npz', lang='en')",
    ),
    Feature(
        "`study`",
        "study corpus.conll --lang en --conditions LEV-MIX --out study-a",
        "study('corpus.conll', 'study-b', lang='en', conditions='LEV-MIX')",
    ),
)
_SERVICES = ("ingest", "recognize", "correct", "align", "extract", "score", "results")
_TIMED_CALL = """
import foxing, pathlib, time
foxing.{function}
started = time.perf_counter()
foxing.{call}
pathlib.Path("seconds").write_text(str(time.perf_counter() - started))
"""


def by_command(feature: Feature) -> tuple[float, float]:
    cost = measure([*FOXING, *shlex.split(feature.command)])
    return cost.wall_seconds, cost.peak_megabytes


def by_call(feature: Feature) -> tuple[float, float]:
    program = _TIMED_CALL.format(function=feature.call.partition("(")[0], call=feature.call)
    cost = measure([sys.executable, "-c", program])
    return float(Path("seconds").read_text()), cost.peak_megabytes


class Served:
    def __init__(self, cluster: Cluster, kb: Path) -> None:
        self._settings = cluster.settings
        self._services: dict[str, Service] = {
            name: cluster.start(name, *["--kb", kb] * (name == "extract")) for name in _SERVICES
        }
        cluster.wait_until_ready()
        # SeaweedFS adds no volume in its first 15 seconds, and holds the second upload until then.
        blobs = BlobStore(self._settings.blobs, self._settings.s3_endpoint)
        for content in (b"first", b"second"):
            blobs.put(blob_of_bytes(content), "warm-up")
        wait_until(lambda: all(q.workers for q in foxing.status(settings=self._settings).queues))

    def by_grpc(self, feature: Feature) -> tuple[float, float] | None:
        if not feature.stages or not feature.job:
            return None
        item = _item_for(feature.job)

        def call_each() -> None:
            for stage in feature.stages:
                address = f"127.0.0.1:{self._services[stage].grpc_port}"
                with grpc.insecure_channel(address, [("grpc.max_receive_message_length", -1)]) as c:
                    item.CopyFrom(StageServiceStub(c).Process(ProcessRequest(item=item)).item)
                for spent in ("source", "truth"):
                    item.ClearField(spent)
                if item.HasField("failure"):
                    sys.exit(f"{feature.name}: {item.failure.message}")

        return self._timed(call_each, feature)

    def by_kafka(self, feature: Feature) -> tuple[float, float] | None:
        if not (job := feature.job):
            return None
        shared = {"collection": f"{Path.cwd().name} {feature.name}", "settings": self._settings}

        def submit_and_wait() -> None:
            foxing.submit(**job, **shared)
            if foxing.wait(**shared).failed:
                sys.exit(f"{feature.name} failed on the cluster.")

        return self._timed(submit_and_wait, feature)

    def _timed(self, work: Callable[[], None], feature: Feature) -> tuple[float, float]:
        started = time.perf_counter()
        work()
        seconds = time.perf_counter() - started
        used = [self._services[name] for name in feature.stages or ("ingest", "extract")]
        return seconds, max(service.peak_megabytes() for service in used)


def _item_for(job: dict[str, object]) -> Item:
    item, path = Item(), Path(str(job["inputs"]))
    if path.suffix == ".jpg":
        item.scan.image.CopyFrom(blob_of_bytes(path.read_bytes()))
        return item
    files = [(item.source, path), *[(item.truth, "truth" / path)] * ("truth" in job)]
    for file, source in files:
        file.file_name = source.name
        file.blob.CopyFrom(blob_of_bytes(source.read_bytes()))
    item.request.profile = "strict"
    item.request.extract.extend(
        ["entities", "links"] if job["steps"] == "links" else [job["steps"]]
    )
    return item


@contextlib.contextmanager
def _served(folder: Path) -> Iterator[Served]:
    with (
        Kafka() as kafka,
        Postgres() as database,
        S3() as s3,
        Cluster(folder, kafka, database, s3) as cluster,
    ):
        yield Served(cluster, folder / "base.kb")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="features whose name holds this")
    features = [each for each in FEATURES if parser.parse_args().only in each.name]
    cells: dict[tuple[str, str], list[str]] = {
        (each.name, size): [] for each in features for size in SIZES
    }

    def time_all(*interfaces: Callable[[Feature], tuple[float, float] | None]) -> None:
        for size in SIZES:
            with contextlib.chdir(folder / size):
                for feature in features:
                    for cost in (interface(feature) for interface in interfaces):
                        cell = f"{cost[0]:.2f} s, {cost[1]:.0f} MB" if cost else ""
                        cells[feature.name, size].append(cell)
                    print(
                        feature.name, size, *cells[feature.name, size], sep=" | ", file=sys.stderr
                    )

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in SIZES:
            write_inputs(folder / size, SIZES[size])
        foxing.build_kb(folder / "large" / "entries.jsonl", folder / "base.kb")
        time_all(by_command, by_call)
        with _served(folder) as served:
            time_all(served.by_grpc, served.by_kafka)
    print_table(
        ["Feature", "Input", "Command", "Python", "gRPC", "Kafka"],
        [(*key, *row) for key, row in cells.items()],
    )


if __name__ == "__main__":
    main()
