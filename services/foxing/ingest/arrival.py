"""What a folder or feed hands over, and the rules that tell inputs from their neighbours."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath

from foxing.document.formats import TEXT_SUFFIXES
from foxing.v1.document_pb2 import Canvas

TIFF_SUFFIXES = frozenset({".tif", ".tiff", ".ptif"})
#: Of the files that may hold many pages, each with a reference of its own.
PAGED_SUFFIXES = TIFF_SUFFIXES | {".pdf"}
IMAGE_SUFFIXES = TIFF_SUFFIXES | {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".jp2", ".j2k", ".jpx", ".jpf"),
    *(".bmp", ".gif", ".webp", ".pbm", ".pgm", ".ppm", ".pnm"),
}
_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "lost+found"}
    | {"system volume information"}
)
# "0001.gt.txt" and "0001.alto.xml" belong to "0001.tif".
_REFERENCE_MARK = re.compile(r"\.(gt|alto|page)$", re.IGNORECASE)
_METS_NAME = re.compile(r"(^|[^a-z])mets\.xml$", re.IGNORECASE)
_FRAME_NUMBER = re.compile(r"_\d{4,}$")


@dataclass(frozen=True)
class Arrival:
    #: The path below the input folder, with forward slashes, less its suffix.
    name: str
    #: A local file whose suffix tells its kind. None if it could not be fetched.
    path: Path | None
    #: Where it came from: an absolute path or a URL. A later arrival with this key replaces it.
    key: str
    #: Changes when the content does, and is known without reading it.
    version: str = ""
    truth: Path | None = None
    #: Why it could not be fetched. It is recorded as a failed item.
    error: str = ""
    #: What annotations on it should target, if it came from a IIIF manifest.
    canvas: Canvas | None = None
    #: When it was published, if its manifest says.
    date: str = ""


def is_litter(file_name: str) -> bool:
    """Also true of folders that only a system writes to."""
    return file_name.startswith((".", "~$")) or file_name.lower() in _SYSTEM_NAMES


def is_image(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() in IMAGE_SUFFIXES


def is_pdf(file_name: str) -> bool:
    return file_name.lower().endswith(".pdf")


def is_archive(file_name: str) -> bool:
    return file_name.lower().endswith(".zip")


def is_readable(file_name: str) -> bool:
    return is_image(file_name) or is_pdf(file_name) or is_archive(file_name) or is_text(file_name)


def is_text(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() in TEXT_SUFFIXES


def printable(file_name: str | PurePath) -> str:
    """A file name as valid Unicode, even if its bytes are in an older encoding."""
    return os.fsencode(file_name).decode(errors="backslashreplace")


def name_of(relative: PurePath) -> str:
    return printable(relative.with_suffix("").as_posix())


def frame_name(name: str, page_number: int) -> str:
    return f"{name}_{page_number:04d}"


def references_by_stem(file_names: Iterable[str]) -> dict[str, str]:
    """For each stem, the text file of one folder that best serves as its reference."""
    found: dict[str, str] = {}
    for file_name in sorted(filter(is_text, file_names), key=reference_rank):
        stem = PurePath(file_name).stem
        found.setdefault(stem, file_name)
        found.setdefault(_REFERENCE_MARK.sub("", stem), file_name)
    return found


def inputs_among(file_names: Iterable[str]) -> list[str]:
    """The files of one folder that are items, in order: no litter, and no one else's reference.

    A METS file is none either: only a pass over a whole folder can tell which files are its own.
    """
    names = sorted(name for name in file_names if not is_litter(name))
    scans = {PurePath(name).stem for name in names if is_image(name) or is_pdf(name)}
    paged = {path.stem for path in map(PurePath, names) if path.suffix.lower() in PAGED_SUFFIXES}
    texts = {PurePath(name).stem for name in names if is_text(name)}

    def is_reference(stem: str) -> bool:
        unmarked = _REFERENCE_MARK.sub("", stem)
        return (
            stem in scans
            or unmarked in scans
            or _FRAME_NUMBER.sub("", unmarked) in paged
            or (stem.lower().endswith(".gt") and unmarked in texts)
        )

    return [
        name
        for name in names
        if is_readable(name)
        and not (is_text(name) and (is_reference(PurePath(name).stem) or _METS_NAME.search(name)))
    ]


def reference_rank(file_name: str) -> tuple[bool, bool, str]:
    """A file marked as ground truth comes first; then XML, which knows its lines."""
    path = PurePath(file_name.lower())
    return not path.stem.endswith(".gt"), path.suffix != ".xml", file_name
