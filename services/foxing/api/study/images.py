"""A study's damaged pages as files, and a sample of each condition."""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import foxing
from foxing.degrade.conditions import folder_name
from foxing.degrade.effects import degrade, fingerprint
from foxing.degrade.sheet import Sheet
from foxing.document.blobs import open_blob
from foxing.document.images import MAX_MEGAPIXELS, decode_page
from foxing.errors import BadItem
from foxing.ingest.scan import fill_scan
from foxing.report.study.images import png_of, sample_of
from foxing.runtime.files import write_whole
from foxing.runtime.results.admission import digest_of
from foxing.v1.degrade_pb2 import Degradation
from foxing.v1.item_pb2 import Item, Scan


class DamagedPages:
    """The pixels that the engines saw. They are made again, since the stages pass on no images."""

    def __init__(self, pages: Sequence[Item], max_megapixels: float | None) -> None:
        self._pages, self._max_megapixels = pages, max_megapixels or MAX_MEGAPIXELS

    def sample(self, condition: Degradation) -> bytes | None:
        """A detail of the first page that can be read."""
        details = (sample_of(sheet.pixels, sheet.stroke) for _, sheet in self._damaged(condition))
        return next(details, None)

    def update(self, parent: Path, condition: Degradation, wanted: bool) -> None:
        """Images of other pages or of another seed go, even if no new ones are wanted."""
        folder = parent / folder_name(condition.condition)
        sources = [(page.name, page.source.blob.digest, page.source.part) for page in self._pages]
        settings = condition.SerializeToString(deterministic=True), fingerprint(condition)
        stamp, made_from = folder / ".made-from", digest_of(sources, settings, foxing.__version__)
        if stamp.is_file() and stamp.read_text() == made_from:
            return
        shutil.rmtree(folder, ignore_errors=True)
        if wanted and condition.effects:
            for name, sheet in self._damaged(condition):
                write_whole(folder / f"{name}.png", png_of(sheet.pixels, sheet.dpi))
            write_whole(stamp, made_from.encode())

    def _damaged(self, condition: Degradation) -> Iterator[tuple[str, Sheet]]:
        for page in self._pages:
            with contextlib.suppress(BadItem):  # The page's own item has said why.
                scan = Scan()
                fill_scan(scan, page.source, self._max_megapixels)
                with open_blob(scan.image) as file:
                    pixels = decode_page(file, max_megapixels=self._max_megapixels).pixels
                yield page.name, degrade(pixels, scan.dpi, condition)
