"""Feeds: a watched folder, an S3 prefix, or a IIIF manifest or collection."""

import contextlib
import threading
from collections.abc import Collection, Iterator
from pathlib import Path

from foxing.errors import WrongCall
from foxing.ingest.arrival import Arrival
from foxing.ingest.feeds.feed import Feed, Pace, Seen, discard, follow

__all__ = ["Pace", "discard", "is_remote", "open_feed"]


def is_remote(location: str) -> bool:
    return location.lower().startswith(("s3://", "http://", "https://"))


def open_feed(
    location: str,
    *,
    watch: bool,
    scratch: Path,
    seen: Seen,
    stop: threading.Event,
    allowed_hosts: Collection[str] | None = None,
    s3_endpoint: str = "",
    truth: Path | None = None,
    skip: Collection[Path] = (),
    pace: Pace | None = None,
) -> Iterator[Arrival | None]:
    """The arrivals that are not yet `seen`, each fetched only when it is asked for.

    A watch goes on until `stop` is set, and gives None after each look. Downloads lie in `scratch`
    until they are passed to `discard`. A wrong location raises `WrongCall`. One that is away raises
    `TryLater`, or in a watch is waited for. `allowed_hosts` limits IIIF; None allows any host.
    """
    pace, scratch = pace or Pace(), scratch.absolute()
    settle_seconds = pace.settle_seconds if watch else 0
    with contextlib.ExitStack() as stack:
        feed: Feed
        if location.startswith("s3://"):
            from foxing.ingest.feeds.bucket import BucketFeed

            feed = BucketFeed(location, s3_endpoint, truth, scratch, seen, settle_seconds, stop)
        elif is_remote(location):
            from foxing.ingest.feeds.iiif import IiifFeed
            from foxing.ingest.feeds.web import Fetcher

            fetcher = stack.enter_context(contextlib.closing(Fetcher(allowed_hosts, pace, stop)))
            feed = IiifFeed(location, fetcher, truth, scratch, seen, watch)
        elif "://" in location:
            raise WrongCall("A feed is a folder, or begins with s3://, http:// or https://.")
        else:
            from foxing.ingest.feeds.folder import FolderFeed

            feed = FolderFeed(Path(location), truth, skip, seen, settle_seconds)
        yield from follow(feed, watch=watch, pace=pace, stop=stop)
