"""What every feed shares: its pace, its rounds and its downloads' folders."""

import contextlib
import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from foxing.errors import FoxingError, WrongCall
from foxing.ingest.arrival import Arrival

log = logging.getLogger(__name__)

#: Whether the arrival with this key and version has been handed over.
Seen = Callable[[str, str], bool]

# However large a feed is, looking at it takes about this share of a core at most.
_LOOKING_SHARE = 0.1
_DOWNLOAD = "foxing-download-"


@dataclass(frozen=True)
class Pace:
    #: The pause between two looks. By default it suits the kind of feed.
    poll_seconds: float | None = None
    #: How long a watched file must stay unchanged before it is read.
    settle_seconds: float = 5
    #: To one web server.
    requests_per_second: float = 4
    #: How long a web server may stay silent.
    timeout_seconds: float = 60
    #: The first pause before a retry. It doubles each time.
    retry_seconds: float = 1


class Stopped(Exception):
    """The caller asked to stop in the middle of a download."""


class Feed(Protocol):
    poll_seconds: float

    def look(self) -> Iterator[Arrival]:
        """What is new now. Raises FoxingError only if the feed as a whole cannot be read."""


def follow(
    feed: Feed, *, watch: bool, pace: Pace, stop: threading.Event
) -> Iterator[Arrival | None]:
    has_worked = False
    with contextlib.suppress(Stopped):
        while not stop.is_set():
            started = time.thread_time()
            try:
                for arrival in feed.look():
                    yield arrival
                    started = time.thread_time()
                    if stop.is_set():
                        return
                has_worked = True
            except FoxingError as error:
                # A wrong location shows at once; one that goes away is waited for.
                if not watch or (isinstance(error, WrongCall) and not has_worked):
                    raise
                log.warning("%s The feed will look again.", error)
            if not watch:
                return
            cost = time.thread_time() - started
            yield None
            stop.wait(max(pace.poll_seconds or feed.poll_seconds, cost / _LOOKING_SHARE))


@contextlib.contextmanager
def download_folder(scratch: Path) -> Iterator[Path]:
    """A folder for one arrival's files. It outlives the block only if the block succeeds."""
    scratch.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=_DOWNLOAD, dir=scratch))
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder)
        raise


def discard(arrival: Arrival, scratch: Path) -> None:
    """Remove what was downloaded for an arrival. The user's own files are left alone."""
    folder = arrival.path.parent if arrival.path else Path()
    if folder.parent == scratch.absolute() and folder.name.startswith(_DOWNLOAD):
        shutil.rmtree(folder, ignore_errors=True)
