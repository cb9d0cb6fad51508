"""The child side of a worker: builds stages, and runs them on the items that its parent sends."""

import logging
import math
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing.connection import Connection

from foxing.errors import BadItem, FoxingError, TryLater
from foxing.runtime.logs import keep_secret, redact, start_logging
from foxing.runtime.stage import Stage, StageSpec, fail
from foxing.v1.item_pb2 import Cause, Item

log = logging.getLogger(__name__)

# The parent ends a stage at its deadline. The kernel does so this much later, if it is gone.
_ORPHAN_GRACE = 10


class Report(Enum):
    """What the child tells its parent, each with one value."""

    BUILDING = auto()  # the stage's name
    RUNNING = auto()  # the stage's name
    FINISHED = auto()  # the item, serialised
    TRY_LATER = auto()  # the message
    CANNOT_BUILD = auto()  # the FoxingError


@dataclass(frozen=True)
class Briefing:
    specs: tuple[StageSpec, ...]
    timeout: float
    json_logs: bool
    secrets: tuple[str, ...]


class _CannotBuild(Exception):
    pass


class _Runner:
    def __init__(self, parent: Connection, briefing: Briefing) -> None:
        self._parent = parent
        self._timeout = briefing.timeout
        self._specs = {(spec.name, spec.variant): spec for spec in briefing.specs}
        self._stages: dict[tuple[str, str], Stage] = {}

    def answer(self, request: bytes | None) -> tuple[Report, object]:
        """A request is an item, or None to build every stage now."""
        try:
            if request is None:
                for key in self._specs:
                    self._stage(key)
                return Report.FINISHED, b""
            item = Item.FromString(request)
            self._follow_route(item)
            return Report.FINISHED, item.SerializeToString()
        except _CannotBuild as error:
            return Report.CANNOT_BUILD, error.args[0]
        except TryLater as error:
            return Report.TRY_LATER, redact(str(error))

    def _follow_route(self, item: Item) -> None:
        while item.route and (key := (item.route[0].stage, item.route[0].variant)) in self._specs:
            self._run(key[0], self._stage(key), item)

    def _stage(self, key: tuple[str, str]) -> Stage:
        """Built on first use, so that a run of texts never loads an engine."""
        if key not in self._stages:
            self._parent.send((Report.BUILDING, key[0]))
            try:
                self._stages[key] = self._specs[key].build()
            except FoxingError as error:
                raise _CannotBuild(error) from error
            except Exception as error:
                log.exception("The %s stage could not be built", key[0])
                message = redact(f"The {key[0]} stage could not be built: {error!r}")
                raise _CannotBuild(FoxingError(message)) from error
        return self._stages[key]

    def _run(self, name: str, stage: Stage, item: Item) -> None:
        self._parent.send((Report.RUNNING, name))
        started = _cpu_seconds()
        signal.alarm(math.ceil(self._timeout) + _ORPHAN_GRACE)
        try:
            stage(item)
        except TryLater:
            raise
        except BadItem as error:
            fail(item, name, Cause.CAUSE_BAD_INPUT, str(error))
        except FoxingError as error:
            fail(item, name, Cause.CAUSE_UNAVAILABLE, str(error))
        except Exception as error:
            log.exception("The %s stage broke on %s", name, item.name, extra={"item": item.id})
            fail(item, name, Cause.CAUSE_BUG, f"{type(error).__name__} in {name}: {error}")
        else:
            del item.route[:1]
            record = item.provenance.add(stage=name, cpu_seconds=_cpu_seconds() - started)
            record.MergeFrom(stage.provenance)
        finally:
            signal.alarm(0)


def _cpu_seconds() -> float:
    """With that of the commands which a stage has run."""
    used = os.times()
    return time.process_time() + used.children_user + used.children_system


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)  # The parent never writes, so this returns when it is gone.
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    channel, lifeline = map(int, sys.argv[1:])
    os.set_inheritable(channel, False)  # Else a stage's own child would hide our death.
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    parent = Connection(channel)
    try:
        briefing: Briefing = parent.recv()
        start_logging(as_json=briefing.json_logs)
        keep_secret(briefing.secrets)
        runner = _Runner(parent, briefing)
        while True:
            parent.send(runner.answer(parent.recv()))
    except (EOFError, ConnectionError):
        return
