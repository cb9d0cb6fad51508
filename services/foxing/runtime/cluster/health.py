"""Liveness and readiness, and the HTTP endpoint that shows them with the metrics."""

import contextlib
import hmac
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import MetricsHandler

from foxing.errors import WrongCall
from foxing.runtime.cluster.metrics import READY
from foxing.runtime.settings import Settings

log = logging.getLogger(__name__)

# Longer than any call to a broker that is away may block the main loop.
_LONGEST_SILENCE = 300


class Health:
    """Alive while the main loop keeps calling `beat`; ready while nothing is in the way."""

    def __init__(self) -> None:
        self._last_beat: float | None = None
        self._obstacles = {"starting"}
        self._watchers: list[Callable[[bool], None]] = [READY.set]
        self._lock = threading.Lock()

    def beat(self) -> None:
        self._last_beat = time.monotonic()

    @property
    def alive(self) -> bool:
        return self._last_beat is None or time.monotonic() - self._last_beat < _LONGEST_SILENCE

    @property
    def obstacles(self) -> list[str]:
        with self._lock:
            return sorted(self._obstacles)

    def set_obstacle(self, name: str, present: bool) -> None:
        """A process begins with the obstacle "starting"."""
        with self._lock:
            if present == (name in self._obstacles):
                return
            self._obstacles ^= {name}
            for watcher in self._watchers:
                watcher(not self._obstacles)

    def watch(self, watcher: Callable[[bool], None]) -> None:
        with self._lock:
            self._watchers.append(watcher)
            watcher(not self._obstacles)


def carries_token(authorization: str, token: str) -> bool:
    scheme, _, given = authorization.partition(" ")
    is_right = hmac.compare_digest(given.encode(), token.encode())
    return not token or (is_right and scheme.lower() == "bearer")


@contextlib.contextmanager
def http_endpoint(settings: Settings, health: Health) -> Iterator[int]:
    """Serve /metrics, /healthz and /readyz, and yield the port. Only /metrics needs the token."""
    settings.require_safe_bind()

    class Handler(MetricsHandler):
        timeout = 10

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/healthz":
                    self._verdict([] if health.alive else ["stuck"])
                case "/readyz":
                    self._verdict(health.obstacles)
                case "/metrics":
                    if carries_token(self.headers.get("Authorization", ""), settings.token):
                        super().do_GET()
                    else:
                        self.send_error(HTTPStatus.UNAUTHORIZED)
                case _:
                    self.send_error(HTTPStatus.NOT_FOUND)

        def _verdict(self, troubles: list[str]) -> None:
            self.send_response(HTTPStatus.SERVICE_UNAVAILABLE if troubles else HTTPStatus.OK)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(f"{', '.join(troubles) or 'ok'}\n".encode())

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in settings.bind else socket.AF_INET

    try:
        server = Server((settings.bind, settings.metrics_port), Handler)
    except OSError as error:
        raise WrongCall(
            f"Cannot listen on --metrics-port {settings.metrics_port}: {error}"
        ) from error
    with server:
        threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
        log.info("Serving metrics", extra={"metrics_port": server.server_port})
        try:
            yield server.server_port
        finally:
            server.shutdown()
