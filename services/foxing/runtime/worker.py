"""A worker: stages in a child process, so that a hang or a crash costs one item and no more."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable
from multiprocessing.connection import Connection
from typing import Any, Self

from foxing.errors import FoxingError
from foxing.runtime.logs import known_secrets, logs_are_json
from foxing.runtime.settings import DEFAULT_ATTEMPTS, DEFAULT_TIMEOUT
from foxing.runtime.stage import StageSpec, fail
from foxing.runtime.worker_process import Briefing, Report
from foxing.v1.item_pb2 import Cause, Item

# Workers fill the cores between them. Thread pools inside each would only fight over them.
_ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
        *("OPENCV_FOR_THREADS_NUM", "RAYON_NUM_THREADS"),
    ),
    "1",
)
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
# Long enough to download or convert a model.
_BUILD_TIMEOUT = 3600
_FIRST_BACK_OFF = 1.0


class Closed(Exception):
    """The worker was closed while it had an item. That is no fault of the item."""


class _Setback(Exception):
    def __init__(self, stage: str, cause: Cause.ValueType, message: str) -> None:
        self.stage, self.cause, self.message = stage, cause, message


class _Child:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        their_lifeline, self._lifeline = os.pipe()
        self._process = subprocess.Popen(
            [
                *(
                    sys.executable,
                    "-P",
                    "-c",
                    "import foxing.runtime.worker_process as w; w.main()",
                ),
                *(str(theirs.fileno()), str(their_lifeline)),
            ],
            pass_fds=(theirs.fileno(), their_lifeline),
            stdin=subprocess.DEVNULL,
            stdout=2,  # What an engine prints must not mix with a command's output.
            env=os.environ | _ONE_THREAD | _NO_TELEMETRY | _same_imports(),
            start_new_session=True,  # Ctrl-C is for the parent, and a kill takes the whole group.
        )
        theirs.close()
        os.close(their_lifeline)
        self.channel = Connection(ours.detach())

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def bury(self) -> str:
        """End it, free what it held, and say how it ended."""
        self.kill()
        status = self._process.wait()
        self.channel.close()
        os.close(self._lifeline)
        if status == -signal.SIGKILL:
            return "killed, perhaps for want of memory"
        return signal.strsignal(-status) or "" if status < 0 else f"exit status {status}"


def _same_imports() -> dict[str, str]:
    return {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


class Worker:
    """Starts its child when first needed, and again after a loss. Threads take turns."""

    def __init__(
        self,
        specs: Iterable[StageSpec],
        timeout: float = DEFAULT_TIMEOUT,
        attempts: int = DEFAULT_ATTEMPTS,
    ) -> None:
        self._briefing = Briefing(tuple(specs), timeout, logs_are_json(), known_secrets())
        self._attempts = attempts
        self._child: _Child | None = None
        self._turn = threading.Lock()
        self._closed = threading.Event()

    def warm_up(self) -> None:
        """Build every stage now. Raises the `FoxingError` of one that cannot be built."""
        with self._turn:
            self._ask(None)

    def process(self, item: Item) -> Item:
        """Take the item along its route for as long as the next step is one of this worker's.

        A failure comes back in the item. It raises only if a stage cannot be built, or `Closed`.
        """
        request = item.SerializeToString()
        attempt = 1
        while True:
            try:
                with self._turn:
                    return Item.FromString(self._ask(request))
            except _Setback as setback:
                if setback.cause == Cause.CAUSE_TIMEOUT or attempt >= self._attempts:
                    failed = Item.FromString(request)
                    fail(failed, setback.stage, setback.cause, setback.message)
                    return failed
                if setback.cause == Cause.CAUSE_UNAVAILABLE:
                    self._closed.wait(_FIRST_BACK_OFF * 2 ** (attempt - 1))
                attempt += 1

    def close(self) -> None:
        """At once, from any thread."""
        self._closed.set()
        if child := self._child:
            child.kill()
        with self._turn:
            self._bury()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, request: bytes | None) -> bytes:
        phase, stage = Report.BUILDING, "first"
        try:
            channel = self._channel()
            channel.send(request)
            while channel.poll(
                self._briefing.timeout if phase is Report.RUNNING else _BUILD_TIMEOUT
            ):
                report, value = channel.recv()
                if report not in (Report.BUILDING, Report.RUNNING):
                    return self._unwrap(report, value, stage)
                phase, stage = report, value
            self._bury()
            cause = Cause.CAUSE_TIMEOUT
            message = f"{stage} took over {self._briefing.timeout:g} s; --timeout sets the limit"
        except (EOFError, ConnectionError):
            cause, message = Cause.CAUSE_CRASH, f"the worker died in {stage} ({self._bury()})"
        if self._closed.is_set():
            raise Closed
        if phase is Report.BUILDING and (request is None or cause == Cause.CAUSE_TIMEOUT):
            raise FoxingError(f"The {stage} stage could not be built: {message}.")
        raise _Setback(stage, cause, message)

    @staticmethod
    def _unwrap(report: Report, value: Any, stage: str) -> bytes:
        if report is Report.CANNOT_BUILD:
            raise value
        if report is Report.TRY_LATER:
            raise _Setback(stage, Cause.CAUSE_UNAVAILABLE, value)
        return bytes(value)

    def _channel(self) -> Connection:
        if self._child and not self._child.running:
            self._bury()
        if self._child is None:
            self._child = _Child()
            self._child.channel.send(self._briefing)
        # Checked last, as `close` may have looked for a child just before there was one.
        if self._closed.is_set():
            self._bury()
            raise Closed
        return self._child.channel

    def _bury(self) -> str:
        child, self._child = self._child, None
        return child.bury() if child else ""
