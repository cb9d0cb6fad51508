"""Turns an arrival into items, one a page, with all the files that each will need."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from foxing.document.blobs import blob_of_bytes, blob_of_file, naming
from foxing.document.formats.plain import refuse_long_text
from foxing.errors import BadItem
from foxing.ingest.arrival import (
    Arrival,
    frame_name,
    is_archive,
    is_pdf,
    is_text,
    name_of,
    printable,
)
from foxing.ingest.choices import Choices
from foxing.ingest.folders import References, arrivals_in
from foxing.ingest.frames import page_frames
from foxing.ingest.packages import Package, PageFiles, is_mets
from foxing.runtime.stage import fail
from foxing.v1.item_pb2 import Cause, Item, SourceFile

MAX_FILE_BYTES = 4 * 2**30
_OCR_SUFFIXES = (".xml", ".alto.xml", ".page.xml", ".alto", ".page", ".hocr", ".html", ".txt")


def items_of(
    arrival: Arrival,
    references: References | None = None,
    choices: Choices | None = None,
    scratch: Path | None = None,
) -> list[Item]:
    """In page order, each with its name and its files. What cannot be opened has already failed.

    An archive is unpacked in `scratch`, until `discard_unpacked` is called.
    """
    items = list(_Discovery(references, choices or Choices(), scratch).items(arrival))
    seen: Counter[str] = Counter()
    for item in items:
        seen[item.name] += 1
        if seen[item.name] > 1:
            item.name += f"~{seen[item.name]}"
    return items


def needs_reading(item: Item) -> bool:
    """Whether an engine must read it, as opposed to its being text already."""
    return not (item.source.text_layer or is_text(item.source.file_name))


def source_file(path: Path) -> SourceFile:
    with naming(printable(path.name)):
        size = path.stat().st_size
        if not path.is_file():
            raise BadItem("it is not a regular file")
        if is_text(path.name):
            refuse_long_text(size)
        if size > MAX_FILE_BYTES:
            raise BadItem(f"it is over the limit of {MAX_FILE_BYTES // 2**30} GiB")
        return SourceFile(blob=blob_of_file(path), file_name=printable(path.name))


def _failed(name: str, error: BadItem) -> Item:
    item = Item(name=name)
    fail(item, "ingest", Cause.CAUSE_BAD_INPUT, str(error))
    return item


def _optional_file(path: Path | None) -> SourceFile | None:
    return source_file(path) if path else None


def _part(file: SourceFile, part: int, text_layer: bool = False) -> SourceFile:
    one = SourceFile(part=part, text_layer=text_layer)
    one.MergeFrom(file)
    return one


@dataclass(frozen=True)
class _Discovery:
    references: References | None
    choices: Choices
    scratch: Path | None

    def items(self, arrival: Arrival) -> Iterator[Item]:
        try:
            path = arrival.path
            if path is None:
                raise BadItem(arrival.error)
            if is_archive(path.name):
                yield from self._archive(arrival, path)
            elif is_mets(path):
                yield from self._package(arrival, path)
            elif is_text(path.name):
                truth = _optional_file(arrival.truth)
                yield Item(name=arrival.name, source=source_file(path), truth=truth)
            else:
                yield from self._scans(arrival, path)
        except BadItem as error:
            yield _failed(arrival.name, error)

    def _page(
        self, name: str, text: SourceFile | None, image: SourceFile | None, truth: Path | None
    ) -> Item:
        if image and (not text or self.choices.reread):
            return Item(name=name, source=image, truth=_optional_file(truth) or text)
        return Item(name=name, source=text, facsimile=image, truth=_optional_file(truth))

    def _truth(self, name: str, own_text: Path | None = None) -> Path | None:
        truth = self.references.find(name) if self.references else None
        # A text compared with itself would flatter the totals.
        return None if truth and own_text and truth.samefile(own_text) else truth

    def _scans(self, arrival: Arrival, path: Path) -> Iterator[Item]:
        """An image's frames, or a PDF's pages."""
        file = source_file(path)
        if arrival.canvas:
            file.canvas.CopyFrom(arrival.canvas)
        file.date = arrival.date
        with naming(printable(path.name)):
            if is_pdf(path.name):
                from foxing.document.formats.pdf import text_layers

                parts = list(enumerate(text_layers(path)))
            else:
                parts = [(frame, False) for frame in page_frames(path)]
        for number, (part, has_text) in enumerate(parts, 1):
            name, stem, truth = arrival.name, path.stem, arrival.truth
            if len(parts) > 1:
                name, stem = frame_name(name, number), frame_name(stem, number)
                truth = self._truth(name)
            text = _part(file, part, text_layer=True) if has_text else None
            if not text and self.choices.reread is not None:
                text = _optional_file(_ocr_beside(path.parent / stem, truth))
            yield self._page(name, text, _part(file, part), truth)

    def _archive(self, arrival: Arrival, path: Path) -> Iterator[Item]:
        from foxing.ingest.archives import unpack

        with naming(printable(path.name)):
            if self.scratch is None:
                raise BadItem("an archive inside an archive is not unpacked")
            members = list(arrivals_in(unpack(arrival, path, self.scratch)))
            if not members:
                raise BadItem("it holds no scans or texts")
        inside = replace(self, scratch=None)
        for member in members:
            name = f"{arrival.name}/{member.name}"
            yield from inside.items(replace(member, name=name, truth=self._truth(name)))

    def _package(self, arrival: Arrival, path: Path) -> Iterator[Item]:
        with naming(printable(path.name)):
            package = Package(path, self.choices.file_groups)
            pages = package.mets.pages()
            if not pages:
                raise BadItem("its structure names no pages with files")
        chosen: list[PageFiles | Item] = []
        for number, files in enumerate(pages, 1):
            try:
                with naming(printable(path.name)):
                    chosen.append(package.choose(files))
            except BadItem as error:
                chosen.append(_failed(frame_name(arrival.name, number), error))
        items: list[Item] = []
        if self.choices.articles:
            items, chosen = self._articles(arrival, package, chosen)
        for page in chosen:
            items.append(
                page if isinstance(page, Item) else self._package_page(arrival, package, page)
            )
        date = package.mets.date()
        for item in items:
            if item.HasField("source"):
                item.source.date = date
            yield item

    def _package_page(self, arrival: Arrival, package: Package, page: PageFiles) -> Item:
        file = page.text or page.image
        assert file
        inside = name_of(Path(os.path.relpath(file, package.folder)))
        name = (PurePosixPath(arrival.name).parent / inside).as_posix()
        kept = None if self.choices.reread and page.image else page.text
        try:
            text, image = _optional_file(page.text), _optional_file(page.image)
            return self._page(name, text, image, self._truth(name, kept))
        except BadItem as error:
            return _failed(name, error)

    def _articles(
        self, arrival: Arrival, package: Package, pages: list[PageFiles | Item]
    ) -> tuple[list[Item], list[PageFiles | Item]]:
        """The articles, and the pages that are left: those with no text that could be read."""
        from foxing.document.formats.alto.writer import write_new
        from foxing.ingest.articles import articles_of, read_page

        texts = [None if isinstance(page, Item) else read_page(page.text) for page in pages]
        items = []
        for identifier, document in articles_of(package, texts):
            blob = blob_of_bytes(write_new(Item(document=document)))
            name = f"{arrival.name}/{identifier}"
            source = SourceFile(blob=blob, file_name=f"{identifier}.xml")
            items.append(self._page(name, source, None, self._truth(name)))
        left = [page for page, text in zip(pages, texts, strict=True) if not (items and text)]
        return items, left


def _ocr_beside(stem: Path, truth: Path | None) -> Path | None:
    for suffix in _OCR_SUFFIXES:
        for spelling in (suffix, suffix.upper()):
            path = stem.with_name(stem.name + spelling)
            if path.is_file() and not (truth and truth.samefile(path)):
                return path
    return None
