"""Says what is installed, what is missing, and whether a cluster's servers answer."""

import platform
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Literal, NamedTuple

from packaging.requirements import Requirement

import foxing
from foxing.api import stages
from foxing.errors import FoxingError, install_command, needs_extra
from foxing.runtime.logs import keep_secret, redact
from foxing.runtime.plugins import plugin_names
from foxing.runtime.settings import Settings

_EXTRAS = {
    "cluster": "the cluster form",
    "kraken": "kraken models",
    "tesseract": "Tesseract, and scripts other than Latin",
    "train": "training, and Hugging Face models",
    "lemmas": "lemmas in a diagnosis",
    "gpu": "--device cuda",
}
_PLUGIN_KINDS = ("engine", "extractor", "detector", "corrector", "degradation")
_SERVERS = ("kafka", "database", "blobs")


class Check(NamedTuple):
    subject: str
    #: What is "absent" is optional. What has "failed" needs mending.
    state: Literal["ok", "absent", "failed"]
    detail: str


def doctor(*, servers: bool = False, settings: Settings | None = None) -> Iterator[Check]:
    """Do what `foxing doctor` does. Servers are asked if told to, or if the settings name one."""
    settings = settings or Settings.from_environment()
    keep_secret(settings.secrets())
    yield Check("foxing", "ok", f"{foxing.__version__}, on Python {platform.python_version()}")
    yield _tried("models", _read_a_drawn_page)
    for extra, purpose in _EXTRAS.items():
        if missing := _missing_from(extra):
            detail = f"for {purpose}; lacks {', '.join(missing)}. {install_command(extra)}"
            yield Check(f"extra {extra}", "absent", detail)
        else:
            yield Check(f"extra {extra}", "ok", f"for {purpose}")
    if not _missing_from("tesseract"):
        yield _tesseract_data()
    for kind in _PLUGIN_KINDS:
        yield Check(f"{kind}s", "ok", ", ".join(plugin_names(kind)))
    if servers or any(getattr(settings, name) != getattr(Settings(), name) for name in _SERVERS):
        yield _tried("kafka", lambda: _ask_kafka(settings))
        yield _tried("database", lambda: _ask_database(settings))
        yield _tried("blobs", lambda: _ask_blob_store(settings))
    else:
        yield Check("servers", "absent", "none is set; --servers asks those on this machine")


def _tried(subject: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(subject, "ok", redact(attempt()))
    except FoxingError as error:
        return Check(subject, "failed", redact(str(error)))


def _missing_from(extra: str) -> list[str]:
    return [
        needed.name
        for needed in map(Requirement, metadata.requires("foxing") or ())
        if needed.marker
        and needed.marker.evaluate({"extra": extra})
        and not any(metadata.distributions(name=needed.name))
    ]


def _read_a_drawn_page() -> str:
    """In a worker, as a run would, so that a library that crashes here is reported."""
    import io

    from PIL import Image

    from foxing.document.blobs import blob_of_bytes
    from foxing.recognize.conformance import drawn_sample
    from foxing.runtime.worker import Worker
    from foxing.v1.item_pb2 import Item

    file = io.BytesIO()
    Image.fromarray(drawn_sample("en").page.pixels).save(file, "PNG")
    specs = [stages.recognize_stage("default", {}), stages.extract_stage()]
    item = Item(route=[spec.step for spec in specs])
    item.scan.image.CopyFrom(blob_of_bytes(file.getvalue()))
    with Worker(specs, attempts=1) as worker:
        item = worker.process(item)
    if not (words := len(item.document.text.split())):
        cause = item.failure.message or "no text was found on a drawn page"
        raise FoxingError(f"{cause}. Install Foxing again, in a new environment.")
    return f"read {words} words and {len(item.document.entities)} names from a drawn page"


def _tesseract_data() -> Check:
    from foxing.recognize.tesseract_data import installed_names

    if names := installed_names():
        return Check("tesseract data", "ok", ", ".join(names))
    return Check("tesseract data", "absent", "On Debian: sudo apt-get install tesseract-ocr-eng")


def _ask_kafka(settings: Settings) -> str:
    with needs_extra("cluster", "Kafka"):
        from foxing.runtime.cluster.broker import Topics

    queues = Topics(settings).queues()
    if stalled := [queue.name for queue in queues if queue.stalled]:
        raise FoxingError(
            f"{settings.kafka} answers, but items wait with no worker for {', '.join(stalled)}. "
            "Start one with `foxing serve`."
        )
    workers = sum(queue.workers for queue in queues)
    return f"{settings.kafka} has {len(queues)} queues and {workers} workers"


def _ask_database(settings: Settings) -> str:
    from foxing.runtime.results.database import stored_revision
    from foxing.runtime.results.schema import REVISION

    revision = stored_revision(settings.database)
    if revision and revision > REVISION:
        raise FoxingError("Its results were stored by a newer Foxing. Upgrade this one.")
    return f"at revision {revision}" if revision else "empty; the first service sets it up"


def _ask_blob_store(settings: Settings) -> str:
    from foxing.runtime.blob_store import BlobStore

    BlobStore(settings.blobs, settings.s3_endpoint).check_access()
    return f"{settings.blobs} can be written, read and pruned"
