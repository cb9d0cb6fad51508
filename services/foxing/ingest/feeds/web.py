"""Polite, bounded HTTP downloads."""

import email.utils
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import BinaryIO

import httpx

import foxing
from foxing.errors import BadItem, TryLater
from foxing.ingest.feeds.feed import Pace, Stopped

log = logging.getLogger(__name__)

MAX_REDIRECTS = 10
_TRIES = 4
_TEMPORARY_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504})
_LONGEST_DOWNLOAD = 900
_LONGEST_RETRY_AFTER = 900
# A host that fails so many downloads in a row is left alone for a while.
_FAILURES_BEFORE_REST = 5
_REST_SECONDS = 300


@dataclass
class _Host:
    next_request: float = 0
    failures_in_a_row: int = 0
    rests_until: float = 0


class Fetcher:
    """Sends one request at a time. `allowed_hosts` of None allows any host."""

    def __init__(
        self, allowed_hosts: Collection[str] | None, pace: Pace, stop: threading.Event
    ) -> None:
        self._allowed_hosts = allowed_hosts
        self._pace = pace
        self._stop = stop
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._client = httpx.Client(
            timeout=pace.timeout_seconds,
            headers={"User-Agent": f"foxing/{foxing.__version__}", "Accept-Encoding": "gzip"},
        )

    def close(self) -> None:
        self._client.close()

    def download(self, url: str, file: BinaryIO, max_bytes: int) -> str:
        """Fill `file`, and return the media type. Raises BadItem, TryLater or Stopped."""
        try:
            target = httpx.URL(url)
            for _ in range(MAX_REDIRECTS + 1):
                self._check(target)
                response = self._get_with_retries(target, file, max_bytes)
                if response.next_request is None:
                    media_type: str = response.headers.get("Content-Type", "")
                    return media_type.partition(";")[0].strip().lower()
                target = response.next_request.url
        except (httpx.InvalidURL, UnicodeError) as error:
            raise BadItem(f"The address is not a valid URL: {error}") from None
        raise BadItem(f"{url} redirects more than {MAX_REDIRECTS} times.")

    def _check(self, url: httpx.URL) -> None:
        if url.userinfo:
            raise BadItem("A URL may not hold a user or password: results would show them.")
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise BadItem(f"{url} is not an http or https address.")
        if self._allowed_hosts is not None:
            port = url.port or (443 if url.scheme == "https" else 80)
            patterns = [pattern.strip().lower() for pattern in self._allowed_hosts]
            names = (url.host, f"{url.host}:{port}")
            if not any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
                raise BadItem(f"{url.netloc.decode()} is not among the --allowed-hosts.")

    def _get_with_retries(self, url: httpx.URL, file: BinaryIO, max_bytes: int) -> httpx.Response:
        host = self._hosts[url.netloc.decode()]
        for attempt in range(_TRIES):
            if time.monotonic() < host.rests_until:
                raise TryLater(f"{url} was not asked for: its server is away or has asked to rest.")
            if self._stop.wait(max(0, host.next_request - time.monotonic())):
                raise Stopped
            host.next_request = time.monotonic() + 1 / self._pace.requests_per_second
            pause = self._pace.retry_seconds * 2**attempt
            try:
                response = self._get(url, file, max_bytes)
            except httpx.RequestError as error:
                trouble = f"{type(error).__name__}: {error}"
            else:
                if response.status_code not in _TEMPORARY_STATUSES:
                    host.failures_in_a_row = 0
                    if response.status_code == httpx.codes.OK or response.next_request:
                        return response
                    raise BadItem(f"{url} answered {_status(response)}.")
                trouble = _status(response)
                pause = max(pause, _retry_after(response))
            log.warning("Could not fetch %s: %s", url, trouble)
            if pause > _LONGEST_RETRY_AFTER:
                host.rests_until = time.monotonic() + pause
                raise TryLater(f"{url} answered {trouble}, and asks for a wait of {pause:.0f} s.")
            host.next_request = max(host.next_request, time.monotonic() + pause)
        host.failures_in_a_row += 1
        if host.failures_in_a_row >= _FAILURES_BEFORE_REST:
            host.rests_until = time.monotonic() + _REST_SECONDS
        raise TryLater(f"{url} failed {_TRIES} times, last with {trouble}.")

    def _get(self, url: httpx.URL, file: BinaryIO, max_bytes: int) -> httpx.Response:
        too_large = BadItem(f"{url} is larger than the limit of {max_bytes >> 20} MiB.")
        deadline = time.monotonic() + _LONGEST_DOWNLOAD
        with self._client.stream("GET", url) as response:
            if response.status_code != httpx.codes.OK:
                return response
            if int(response.headers.get("Content-Length", 0)) > max_bytes:
                raise too_large
            # One chunk of other or stacked encodings could unpack to any size.
            if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
                raise BadItem(f"{url} came in a compression that was not asked for.")
            file.seek(0)
            file.truncate()
            for chunk in response.iter_bytes():
                if self._stop.is_set():
                    raise Stopped
                if file.tell() + len(chunk) > max_bytes:
                    raise too_large
                if time.monotonic() > deadline:
                    raise TryLater(f"{url} took longer than {_LONGEST_DOWNLOAD} s.")
                file.write(chunk)
            return response


def _status(response: httpx.Response) -> str:
    return f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()


def _retry_after(response: httpx.Response) -> float:
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    try:
        return float(email.utils.parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0
