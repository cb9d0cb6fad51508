"""Which of a folder's files are still changing. Time is ours, as a file server's may be wrong."""

import time
from collections.abc import Collection
from typing import NamedTuple

# A file this old has arrived, whatever the difference between the clocks.
_LONG_AGO = 2 * 3600


class Stamp(NamedTuple):
    version: str
    #: When it was last touched, by the clock of whatever stores it.
    touched_at: float


Listing = dict[str, Stamp]


class Files:
    def __init__(self, settle_seconds: float) -> None:
        self._settle_seconds = settle_seconds
        self.stamps: Listing = {}
        #: When we last saw each of them change.
        self.moving: dict[str, float] = {}
        #: Those that have come to rest, until someone has dealt with them and clears this.
        self.settled: set[str] = set()

    def observe(self, stamps: Listing, being_written: Collection[str] = ()) -> None:
        now, long_ago = time.monotonic(), time.time() - _LONG_AGO
        for name, stamp in stamps.items():
            if stamp != self.stamps.get(name) or name in being_written:
                is_old = stamp.touched_at < long_ago and name not in self.stamps
                self.moving[name] = now - self._settle_seconds if is_old else now
        self.stamps = stamps
        before, self.moving = self.moving, {}
        for name, changed_at in before.items():
            if name in stamps and (
                now - changed_at < self._settle_seconds or name in being_written
            ):
                self.moving[name] = changed_at
        self.settled.update(before)
        self.settled = {name for name in self.settled if name in stamps and name not in self.moving}
