"""The gRPC host: runs a served stage on the item that a caller sends."""

import time

import grpc

from foxing.document.blobs import blob_of_bytes
from foxing.errors import WrongCall
from foxing.runtime.blob_store import blobs_in
from foxing.runtime.cluster.grpc_server import Service, errors_as_statuses
from foxing.runtime.cluster.metrics import StageMetrics
from foxing.runtime.worker import Worker
from foxing.v1.item_pb2 import Item, Step
from foxing.v1.services_pb2 import ProcessRequest, ProcessResponse
from foxing.v1.services_pb2_grpc import add_StageServiceServicer_to_server


def stage_service(step: Step, worker: Worker) -> Service:
    servicer = _StageServicer(step, worker)
    return Service("foxing.v1.StageService", add_StageServiceServicer_to_server, servicer)


class _StageServicer:
    def __init__(self, step: Step, worker: Worker) -> None:
        self._step, self._worker = step, worker
        self._metrics = StageMetrics(step)

    def Process(self, request: ProcessRequest, context: grpc.ServicerContext) -> ProcessResponse:
        started = time.monotonic()
        with errors_as_statuses(context), self._metrics.in_flight.track_inprogress():
            item = request.item
            _accept_only_data(item)
            for ignored in ("route", "failure", "submitted_at"):
                item.ClearField(ignored)
            item.route.append(self._step)
            result = self._worker.process(item)
        self._metrics.count(result, time.monotonic() - started)
        return ProcessResponse(item=result)


def _accept_only_data(item: Item) -> None:
    """A caller must not reach this machine's files, nor other people's in the store."""
    for blob in blobs_in(item):
        if blob.key or not blob.HasField("data"):
            raise WrongCall("In a direct call each blob carries its data, and no path or key.")
        blob.CopyFrom(blob_of_bytes(blob.data))
