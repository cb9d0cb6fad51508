"""A study's pages: printed from its texts, or real scans with their ground truth."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from foxing.api.study.corpus import Page, Text
from foxing.degrade.render.pages import PrintedPage, Printer
from foxing.document.blobs import blob_of_bytes, naming
from foxing.document.formats.alto.writer import write_new
from foxing.document.noisy import Tokens
from foxing.errors import BadItem
from foxing.ingest.arrival import is_archive, is_image, is_pdf
from foxing.ingest.choices import Choices
from foxing.ingest.discovery import items_of, needs_reading, source_file
from foxing.ingest.folders import References, arrivals_in, walk
from foxing.ingest.texts import read_text
from foxing.report.study.images import png_of
from foxing.runtime.files import write_whole
from foxing.v1.item_pb2 import Item, Scan, SourceFile

#: Is told the name of what has to be left out, and why.
LeaveOut = Callable[[str, str], None]


def holds_scans(location: Path, out: Path) -> bool:
    names = (name for _, names in walk(location, [out]) for name in names)
    return any(
        is_image(name) or is_pdf(name) or is_archive(name)
        for name in (names if location.is_dir() else [location.name])
    )


def print_texts(
    texts: Iterable[Text], printer: Printer, dpi: float, folder: Path, leave_out: LeaveOut
) -> None:
    """Gives each text its pages, and writes them to the folder with their truth as ALTO."""
    shutil.rmtree(folder, ignore_errors=True)
    for number, text in enumerate(texts, 1):
        try:
            text.pages = [
                _saved(page, dpi, folder, f"{number:05}-{index:04}")
                for index, page in enumerate(printer.pages(text.gold.text), 1)
            ]
        except BadItem as error:
            leave_out(text.name, str(error))


def _saved(page: PrintedPage, dpi: float, folder: Path, name: str) -> Page:
    image = folder / f"{name}.png"
    write_whole(image, png_of(page.pixels, dpi))
    truth = SourceFile(blob=blob_of_bytes(page.truth.text.encode()), file_name=f"{name}.txt")
    item = Item(name=name, source=source_file(image), truth=truth)
    write_whole(folder / f"{name}.xml", write_new(Item(source=item.source, document=page.truth)))
    return Page(page.start, page.end, item)


def scanned(
    location: Path, truth: Path | None, out: Path, scratch: Path, leave_out: LeaveOut
) -> Iterator[Text]:
    """Without a folder of references, each lies beside its scan."""
    references = References(truth or (location if location.is_dir() else location.parent))
    names: set[str] = set()
    for arrival in arrivals_in(location, references, [out, *filter(None, [truth])]):
        for item in items_of(arrival, references, Choices(reread=True), scratch):
            while item.name.casefold() in names:
                item.name += "~2"
            names.add(item.name.casefold())
            try:
                if item.HasField("failure") or needs_reading(item):
                    yield _text_of(item)
            except BadItem as error:
                leave_out(item.name, str(error))


def _text_of(item: Item) -> Text:
    if item.HasField("failure"):
        raise BadItem(item.failure.message)
    if not item.HasField("truth"):
        raise BadItem("it has no ground truth, beside it or in the folder given as --truth")
    with naming(item.truth, "its reference "):
        gold = read_text(item.truth, Scan())
    if not gold.text.strip():
        raise BadItem("its ground truth has no text")
    return Text(item.name, gold, Tokens.of_words(gold.text), pages=[Page(0, len(gold.text), item)])
