"""Sends a run's items to the workers, stores what comes back, and shows the progress."""

import functools
import logging
import sys
import threading
import time

from tqdm import tqdm

from foxing.api.intake import Intake, Parcel
from foxing.api.run_folder import RunFolder
from foxing.runtime.embedded import EmbeddedHost
from foxing.v1.item_pb2 import Item

log = logging.getLogger(__name__)

# Totals cost more as a watched folder grows, so they get no more than this share of the time.
_TOTALS_SHARE = 0.05


def progress_bar(total: int | None, shown: bool) -> "tqdm[None]":
    # A log file wants a line now and then, not ten a second.
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(total=total, unit=" items", disable=not shown, mininterval=interval, smoothing=0.05)


class Dispatcher:
    """Sends each admitted item to the workers or, if it needs none, straight to the folder."""

    def __init__(
        self, intake: Intake, host: EmbeddedHost, folder: RunFolder, bar: "tqdm[None]"
    ) -> None:
        self._intake, self._host, self._folder, self._bar = intake, host, folder, bar
        self._lock = threading.Lock()
        self._totalled_items = -1
        self._next_totals = 0.0
        self.done = self.failed = self.resumed = 0

    def dispatch(self, parcel: Parcel) -> None:
        if self._bar.total:
            self._bar.total += len(parcel.applicants) - 1
        unfinished = {applicant.item.id for applicant in parcel.applicants}
        for applicant in parcel.applicants:
            item = applicant.item
            if item.name != applicant.wanted_name:
                log.warning(
                    "Another input is named %s, so this one is %s", applicant.wanted_name, item.name
                )
            if applicant.already_done:
                self.resumed += 1
                self._count(parcel, unfinished, self._folder.restore(item))
            elif item.HasField("failure"):
                self._finish(parcel, unfinished, item)
            else:
                self._host.submit(item, functools.partial(self._finish, parcel, unfinished))

    def catch_up(self) -> None:
        """While a watched feed is quiet, bring the totals and the report up to date."""
        self._host.drain()
        started = time.monotonic()
        if self.done + self.failed != self._totalled_items and started >= self._next_totals:
            self._folder.write_totals()
            self._totalled_items = self.done + self.failed
            self._next_totals = started + (time.monotonic() - started) / _TOTALS_SHARE

    def _finish(self, parcel: Parcel, unfinished: set[str], item: Item) -> None:
        self._folder.store(item)
        self._count(parcel, unfinished, item)

    def _count(self, parcel: Parcel, unfinished: set[str], item: Item) -> None:
        with self._lock:
            if item.HasField("failure"):
                self.failed += 1
            else:
                self.done += 1
            self._bar.update()
            unfinished.discard(item.id)
            if not unfinished:
                self._intake.release(parcel)
