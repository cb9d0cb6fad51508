"""Ingest's gRPC API: submit, status, results and progress."""

import contextlib
import dataclasses
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import urlsplit

import grpc
from grpc import ServicerContext as Context

from foxing.api.cluster.connections import Connections
from foxing.api.cluster.results import progress
from foxing.api.cluster.submit import Submitter, cluster_plan
from foxing.api.intake import Inputs
from foxing.api.plan import DEFAULT_COLLECTION
from foxing.errors import WrongCall
from foxing.ingest.arrival import Arrival, name_of
from foxing.ingest.discovery import MAX_FILE_BYTES
from foxing.recognize.choice import AUTO
from foxing.runtime.cluster.grpc_server import Service, errors_as_statuses
from foxing.runtime.patience import Patience
from foxing.runtime.results.store import Counts
from foxing.v1 import services_pb2 as messages
from foxing.v1.services_pb2_grpc import add_IngestServiceServicer_to_server

_LONGEST_NAME, _LONGEST_PART = 1000, 240


def ingest_service(cluster: Connections, stop: threading.Event) -> Service:
    servicer = _IngestServicer(cluster, stop)
    return Service("foxing.v1.IngestService", add_IngestServiceServicer_to_server, servicer)


class _IngestServicer:
    def __init__(self, cluster: Connections, stop: threading.Event) -> None:
        self._cluster, self._stop = cluster, stop

    def Submit(
        self, requests: Iterator[messages.SubmitRequest], context: Context
    ) -> messages.SubmitResponse:
        with errors_as_statuses(context):
            upload = next(requests, messages.SubmitRequest()).upload
            name = _relative_path(upload.file_name)
            truth_name = _relative_path(upload.truth_file_name) if upload.truth_file_name else None
            with self._submitter(upload.job, bool(truth_name), context) as submitter:
                # Each in a folder of its own, where it has no neighbour to refer to.
                path = submitter.intake.scratch / "file" / name.name
                truth = submitter.intake.scratch / "truth" / truth_name.name if truth_name else None
                _receive(requests, path, truth)
                if not context.is_active():  # A broken stream can look like a finished one.
                    raise WrongCall("The upload was cut off.")
                arrival = Arrival(name_of(name), path, f"upload:{name}", truth=truth)
                parcel = submitter.intake.parcel(arrival)
                submitter.add(parcel)
                submitter.flush()
        return messages.SubmitResponse(names=[each.item.name for each in parcel.applicants])

    def SubmitIiif(
        self, request: messages.SubmitIiifRequest, context: Context
    ) -> messages.SubmitIiifResponse:
        hosts = self._cluster.settings.host_list()
        with errors_as_statuses(context):
            if not request.url.startswith(("http://", "https://")):
                raise WrongCall("A IIIF URL begins with http:// or https://.")
            if not hosts:
                context.abort(
                    grpc.StatusCode.PERMISSION_DENIED,
                    f"This server may not fetch from {urlsplit(request.url).hostname}; "
                    "its FOXING_ALLOWED_HOSTS lists the hosts that it may.",
                )
            with self._submitter(request.job, False, context) as submitter:
                counts = submitter.submit(Inputs([request.url], allowed_hosts=hosts))
        return messages.SubmitIiifResponse(submitted=counts.sent, failed=counts.failed)

    def GetStatus(
        self, request: messages.GetStatusRequest, context: Context
    ) -> messages.GetStatusResponse:
        with errors_as_statuses(context):
            counts = next(progress(self._cluster, request.collection or DEFAULT_COLLECTION))
        return messages.GetStatusResponse(progress=messages.Progress(**counts._asdict()))

    def WatchProgress(
        self, request: messages.WatchProgressRequest, context: Context
    ) -> Iterator[messages.WatchProgressResponse]:
        last: Counts | None = None
        with errors_as_statuses(context):
            for counts in progress(self._cluster, request.collection or DEFAULT_COLLECTION):
                if self._stop.is_set() or not context.is_active():
                    context.abort(grpc.StatusCode.UNAVAILABLE, "This replica is stopping.")
                if counts != last:
                    yield messages.WatchProgressResponse(
                        progress=messages.Progress(**counts._asdict())
                    )
                last = counts

    def GetResult(
        self, request: messages.GetResultRequest, context: Context
    ) -> messages.GetResultResponse:
        collection = request.collection or DEFAULT_COLLECTION
        with errors_as_statuses(context):
            found = self._cluster.results.find(collection, request.name)
        if found is None:
            context.abort(grpc.StatusCode.NOT_FOUND, "The collection has no item of that name.")
        assert found
        status = messages.ItemStatus.Value(f"ITEM_STATUS_{found[0].name}")
        return messages.GetResultResponse(status=status, item=found[1])

    @contextlib.contextmanager
    def _submitter(self, job: messages.Job, scored: bool, context: Context) -> Iterator[Submitter]:
        cluster = self._cluster
        collection, engine = job.collection or DEFAULT_COLLECTION, job.engine or AUTO
        plan = cluster_plan(
            cluster, collection, job.lang, engine, job.profile or "strict", job.steps, scored
        )
        plan = dataclasses.replace(plan, corrected=job.correct)
        # Only an operator's `serve` brings a new engine's topic into being.
        if engine != AUTO and not cluster.publisher.topics.exists(f"recognize.{engine}"):
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, f"No engine '{engine}' is deployed.")
        call_ended = threading.Event()
        context.add_callback(call_ended.set)
        with tempfile.TemporaryDirectory(prefix="foxing-") as scratch:
            submitter = Submitter(cluster, plan, Patience(0, call_ended), Path(scratch), job.again)
            if submitter.backlog_is_high():
                context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "The backlog is high. Try later.")
            yield submitter


def _relative_path(file_name: str) -> PurePosixPath:
    path = PurePosixPath(file_name.replace("\\", "/"))
    if not path.name:
        raise WrongCall("The first message must be an `upload` with a `file_name`.")
    too_long = len(file_name) > _LONGEST_NAME or any(
        len(p.encode()) > _LONGEST_PART for p in path.parts
    )
    if path.is_absolute() or ".." in path.parts or "\0" in file_name or too_long:
        raise WrongCall(
            f"A file name is a relative path without '..', of at most {_LONGEST_NAME} characters."
        )
    return path


def _receive(requests: Iterator[messages.SubmitRequest], path: Path, truth: Path | None) -> None:
    with contextlib.ExitStack() as stack:
        files: dict[str | None, BinaryIO] = {}
        for part, target in (("chunk", path), ("truth_chunk", truth)):
            if target:
                target.parent.mkdir()
                files[part] = stack.enter_context(target.open("wb"))
        for request in requests:
            kind = request.WhichOneof("part")
            if kind not in files:
                raise WrongCall("After `upload` come only chunks of the files that it names.")
            files[kind].write(request.chunk or request.truth_chunk)
            if files[kind].tell() > MAX_FILE_BYTES:
                raise WrongCall(f"The file is over the limit of {MAX_FILE_BYTES // 2**30} GiB.")
