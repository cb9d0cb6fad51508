"""Writes the damaged pages, and a sample of each condition."""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import foxing
from foxing.degrade.effects import degrade
from foxing.degrade.sheet import Sheet
from foxing.document.blobs import open_blob
from foxing.document.images import decode_page
from foxing.errors import BadItem
from foxing.ingest.scan import fill_scan
from foxing.report.study.images import png_of, sample_of
from foxing.runtime.files import write_whole
from foxing.runtime.results.admission import digest_of
from foxing.v1.degrade_pb2 import Degradation
from foxing.v1.item_pb2 import Item, Scan

_MADE_FROM = ".made-from"


def sample(pages: Sequence[Item], condition: Degradation, max_megapixels: float) -> bytes | None:
    """A detail of the first page that can be read."""
    for page in pages:
        with contextlib.suppress(BadItem):
            sheet = _damaged(page, condition, max_megapixels)
            return sample_of(sheet.pixels, sheet.stroke)
    return None


def write_images(
    pages: Sequence[Item], condition: Degradation, max_megapixels: float, folder: Path, made_by: str
) -> None:
    """The same pixels as the engines saw, made again, since the stages pass on no images."""
    sources = [(page.name, page.source.blob.digest, page.source.part) for page in pages]
    settings = condition.SerializeToString(deterministic=True), made_by, foxing.__version__
    stamp, made_from = folder / _MADE_FROM, digest_of(sources, settings)
    if stamp.is_file() and stamp.read_text() == made_from:
        return
    shutil.rmtree(folder, ignore_errors=True)
    for page in pages:
        with contextlib.suppress(BadItem):  # The page's own item says why.
            sheet = _damaged(page, condition, max_megapixels)
            write_whole(folder / f"{page.name}.png", png_of(sheet.pixels, sheet.dpi))
    write_whole(stamp, made_from.encode())


def _damaged(page: Item, condition: Degradation, max_megapixels: float) -> Sheet:
    scan = Scan()
    fill_scan(scan, page.source, max_megapixels)
    with open_blob(scan.image) as file:
        pixels = decode_page(file, max_megapixels=max_megapixels).pixels
    return degrade(pixels, scan.dpi, condition)
