"""The gRPC server of a service: its port, TLS and token, health checks and reflection."""

import contextlib
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH_SERVICE
from grpc_health.v1.health import HealthServicer
from grpc_reflection.v1alpha import reflection

from foxing.errors import BadItem, FoxingError, TryLater, WrongCall
from foxing.runtime.cluster.health import Health, carries_token
from foxing.runtime.logs import redact
from foxing.runtime.settings import Settings

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 128 * 2**20
# Past this, callers get RESOURCE_EXHAUSTED at once.
_MOST_CALLS = 64
_DRAIN_SECONDS = 20
_OPTIONS = {
    "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
    # By default a second process would silently share the port.
    "grpc.so_reuseport": 0,
    # By default a caller that vanished keeps its place among the calls for two hours,
    "grpc.keepalive_time_ms": 60_000,
    "grpc.http2.max_pings_without_data": 0,
    # and one that pings more than every five minutes during a quiet watch is thrown out.
    "grpc.http2.min_ping_interval_without_data_ms": 5000,
}
# Details travel escaped in the trailers, and a client drops a status whose trailers pass 8 KiB.
_LONGEST_DETAILS = 600


class Service(NamedTuple):
    name: str
    add_to_server: Callable[[Any, grpc.Server], None]
    servicer: object


class _TokenCheck(grpc.ServerInterceptor):
    def __init__(self, token: str) -> None:
        self._token = token

    def intercept_service(self, continuation: Any, details: Any) -> Any:
        authorization = dict(details.invocation_metadata).get("authorization", "")
        is_probe = details.method.startswith(f"/{HEALTH_SERVICE}/")
        if is_probe or carries_token(authorization, self._token):
            return continuation(details)
        # As a stream, so that the refusal does not wait for the caller's message.
        return grpc.stream_stream_rpc_method_handler(_refuse)


def _refuse(_: object, context: grpc.ServicerContext) -> None:
    context.abort(grpc.StatusCode.UNAUTHENTICATED, "Send the header 'authorization: Bearer TOKEN'.")


@contextlib.contextmanager
def errors_as_statuses(context: grpc.ServicerContext) -> Iterator[None]:
    try:
        yield
    except (WrongCall, BadItem) as error:
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, _details(error))
    except TryLater as error:
        context.abort(grpc.StatusCode.UNAVAILABLE, _details(error))
    except FoxingError as error:
        context.abort(grpc.StatusCode.FAILED_PRECONDITION, _details(error))


def _details(error: FoxingError) -> str:
    return redact(str(error))[:_LONGEST_DETAILS]


@contextlib.contextmanager
def grpc_endpoint(settings: Settings, health: Health, services: Sequence[Service]) -> Iterator[int]:
    settings.require_safe_bind()
    server = grpc.server(
        ThreadPoolExecutor(_MOST_CALLS, thread_name_prefix="grpc"),
        interceptors=[_TokenCheck(settings.token)],
        maximum_concurrent_rpcs=_MOST_CALLS,
        options=list(_OPTIONS.items()),
    )
    for service in services:
        service.add_to_server(service.servicer, server)
    names = [service.name for service in services]
    _add_health(server, health, names)
    reflection.enable_server_reflection([*names, HEALTH_SERVICE, reflection.SERVICE_NAME], server)
    port = _listen(server, settings)
    server.start()
    log.info("Serving gRPC", extra={"grpc_port": port})
    try:
        yield port
    finally:
        health.set_obstacle("draining", True)
        server.stop(_DRAIN_SECONDS).wait()


def _add_health(server: grpc.Server, health: Health, names: Sequence[str]) -> None:
    servicer = HealthServicer()
    answers = health_pb2.HealthCheckResponse

    def tell(ready: bool) -> None:
        for name in ("", *names):
            servicer.set(name, answers.SERVING if ready else answers.NOT_SERVING)

    health.watch(tell)
    health_pb2_grpc.add_HealthServicer_to_server(servicer, server)


def _listen(server: grpc.Server, settings: Settings) -> int:
    host = f"[{settings.bind}]" if ":" in settings.bind else settings.bind
    address = f"{host}:{settings.grpc_port}"
    if bool(settings.tls_cert_file) != bool(settings.tls_key_file):
        raise WrongCall("TLS needs both --tls-cert-file and --tls-key-file.")
    try:
        if not settings.tls_cert_file:
            return int(server.add_insecure_port(address))
        pair = Path(settings.tls_key_file).read_bytes(), Path(settings.tls_cert_file).read_bytes()
        return int(server.add_secure_port(address, grpc.ssl_server_credentials([pair])))
    except (OSError, RuntimeError) as error:
        raise WrongCall(f"Cannot serve gRPC on {address}: {error}") from error
