"""Waiting out an outage of the broker or a store, which is no item's fault."""

import logging
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from foxing.errors import TryLater

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 5.0


@dataclass(frozen=True)
class Patience:
    """Calls an action again while it raises `TryLater`, until time is up or `stop` is set."""

    seconds: float
    stop: threading.Event
    #: Told when the waiting begins and ends.
    on_outage: Callable[[bool], None] = lambda _: None

    def __call__(
        self, action: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        give_up_at = time.monotonic() + self.seconds
        pause, waited = _FIRST_PAUSE, False
        while True:
            try:
                result = action(*args, **kwargs)
            except TryLater as error:
                if time.monotonic() >= give_up_at or self.stop.is_set():
                    raise
                log.warning("Waiting: %s", error)
                self.on_outage(waited := True)
                # Jitter, so that all the workers do not come back at once.
                self.stop.wait(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE)
            else:
                if waited:
                    self.on_outage(False)
                return result
