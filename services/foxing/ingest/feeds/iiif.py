"""The pages of a IIIF manifest, or of all the manifests below a collection."""

import hashlib
import io
import logging
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from foxing.errors import BadItem, TryLater, WrongCall
from foxing.ingest.arrival import Arrival, is_image
from foxing.ingest.discovery import MAX_FILE_BYTES
from foxing.ingest.feeds.disk import stamp_of
from foxing.ingest.feeds.feed import Seen, download_folder
from foxing.ingest.feeds.presentation import Contents, Page, read_contents
from foxing.ingest.feeds.web import Fetcher
from foxing.ingest.folders import References
from foxing.runtime.logs import redact

log = logging.getLogger(__name__)

MAX_DOCUMENT_BYTES = 64 << 20
MAX_NESTING = 12
MAX_DOCUMENTS = 2_000_000
_NAMELESS = frozenset({"manifest", "json", "jsonld", "index", "info", "iiif", "v2", "v3"})


class IiifFeed:
    # Each look fetches every manifest again, from someone else's server.
    poll_seconds = 3600.0

    def __init__(
        self, url: str, fetcher: Fetcher, truth: Path | None, scratch: Path, seen: Seen, watch: bool
    ) -> None:
        self._url = url
        self._fetcher = fetcher
        self._truth = truth
        self._scratch = scratch
        self._seen = seen
        self._watch = watch

    def look(self) -> Iterator[Arrival]:
        references = References(self._truth) if self._truth else None
        # Depth first, in the collection's order. A document that is met again is passed over.
        waiting, met = [(self._url, 0, "")], {self._url}
        while waiting:
            url, depth, date = waiting.pop()
            try:
                contents = self._read(url, depth)
            except (BadItem, TryLater) as error:
                if url == self._url:
                    kind = WrongCall if isinstance(error, BadItem) else TryLater
                    raise kind(redact(f"Cannot read {url}: {error}")) from None
                yield from self._failure(book_name(url), redact(url), error)
                continue
            for page in contents.pages:
                yield from self._arrival(url, replace(page, date=page.date or date), references)
            linked = dict.fromkeys(contents.members, depth + 1) | {contents.continuation: depth}
            new = [(link, level) for link, level in linked.items() if link and link not in met]
            met.update(link for link, _ in new)
            if len(met) > MAX_DOCUMENTS:
                raise WrongCall(
                    f"{self._url} has over {MAX_DOCUMENTS:,} members. Feed it in parts."
                )
            waiting += [(link, level, contents.dates.get(link, "")) for link, level in new[::-1]]

    def _read(self, url: str, depth: int) -> Contents:
        if depth > MAX_NESTING:
            raise BadItem(f"{url} lies more than {MAX_NESTING} collections deep.")
        buffer = io.BytesIO()
        self._fetcher.download(url, buffer, MAX_DOCUMENT_BYTES)
        return read_contents(buffer.getvalue())

    def _arrival(
        self, manifest_url: str, page: Page, references: References | None
    ) -> Iterator[Arrival]:
        name, key = f"{book_name(manifest_url)}/{page.number}", f"{manifest_url}#{page.number}"
        truth = references.find(name) if references else None
        stamp = stamp_of(truth) if truth else None
        version = _digest("".join(page.urls[:1]) + (stamp.version if stamp else ""))
        if self._seen(key, version):
            return
        try:
            path = self._download_any(page)
        except (BadItem, TryLater) as error:
            yield from self._failure(name, key, error)
        else:
            yield Arrival(name, path, key, version, truth, canvas=page.canvas, date=page.date)

    def _download_any(self, page: Page) -> Path:
        refusals: list[BadItem] = []
        for url in page.urls:
            try:
                path = self._download(url, page.number)
            except BadItem as error:
                refusals.append(error)
                continue
            if refusals:
                log.warning("%s Took %s instead, which may be smaller.", refusals[0], url)
            return path
        raise refusals[0] if refusals else BadItem("This canvas has no image.")

    def _download(self, url: str, stem: str) -> Path:
        with download_folder(self._scratch) as folder:
            path = folder / stem
            with path.open("wb") as file:
                media_type = self._fetcher.download(url, file, MAX_FILE_BYTES)
            if media_type.startswith("text/") or media_type.endswith(("json", "xml")):
                raise BadItem(f"{url} gave {media_type}, not an image. It may want a login.")
            # The decoder goes by content, so any image's suffix will do for an unnamed type.
            file_name = stem + (mimetypes.guess_extension(media_type) or "")
            return path.rename(folder / (file_name if is_image(file_name) else f"{stem}.jpg"))

    def _failure(self, name: str, key: str, error: Exception) -> Iterator[Arrival]:
        """It has no version, so the next look tries again. A watch reports it only once."""
        if not (self._watch and self._seen(key, "")):
            yield Arrival(name, None, key, error=redact(str(error)))


def book_name(manifest_url: str) -> str:
    """The last telling word of the address, and a digest that keeps like addresses apart."""
    words = re.findall(r"[\w-]+", unquote(redact(manifest_url)))
    telling = next((word for word in reversed(words) if word.lower() not in _NAMELESS), "book")
    return f"{telling[:50]}-{_digest(manifest_url)[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
