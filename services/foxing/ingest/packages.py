"""A METS package on disk: which of its files hold each page's text and image."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from foxing.document.formats import is_markup
from foxing.document.formats.plain import read_limited
from foxing.errors import BadItem
from foxing.ingest.arrival import is_image, is_text

if TYPE_CHECKING:
    from foxing.document.formats.mets import File

_HEAD_BYTES = 16384
_FIRST_TAG = re.compile(rb"<!--.*?(?:-->|$)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_GROUND_TRUTH = re.compile(r"\bGT\b")


def is_mets(path: Path) -> bool:
    """By its root element, since packages name the file as they like."""
    if path.suffix.lower() not in (".xml", ".mets") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            # Without its zero bytes, UTF-16 markup reads like any other.
            head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    except OSError:
        return False
    return next((tag[1] for tag in _FIRST_TAG.finditer(head) if tag[1]), None) == b"mets"


def spellings(href: str) -> list[str]:
    """The paths that a link may mean: some packages escape them, some do not. A URL has none."""
    href = re.sub(r"^file:(//)?", "", href.strip(), flags=re.IGNORECASE)
    if not href or _URL.match(href):
        return []
    paths = (each for each in dict.fromkeys((href, unquote(href))) if "\0" not in each)
    return [posixpath.normpath(each.replace("\\", "/")) for each in paths]


class PageFiles(NamedTuple):
    text: Path | None
    image: Path | None


class Package:
    def __init__(self, path: Path, file_groups: Collection[str] = ()) -> None:
        from foxing.document.formats.mets import Mets

        self.folder = path.parent
        self._real_folder = self.folder.resolve()
        try:
            with path.open("rb") as file:
                self.mets = Mets(read_limited(file))
        except OSError as error:
            raise BadItem(f"it cannot be read ({error.strerror})") from error
        self._groups = set(file_groups)
        known = {group for file in self.mets.files.values() for group in file.groups}
        if self._groups and self._groups.isdisjoint(known):
            raise BadItem(f"it has none of those file groups, but {', '.join(sorted(known))}")

    def own_files(self) -> set[Path]:
        """All that it lists, so that none of them is read a second time as a loose file."""
        files = self.mets.files.values()
        return {self.folder / path for file in files for path in spellings(file.href)}

    def find(self, file: "File") -> Path | None:
        """Like `locate`, but None for a path that is refused."""
        try:
            return self.locate(file)
        except BadItem:
            return None

    def locate(self, file: "File") -> Path | None:
        """None for a file that is elsewhere or missing. Nothing is ever fetched."""
        for path in map(self.folder.joinpath, spellings(file.href)):
            if not Path(os.path.realpath(path)).is_relative_to(self._real_folder):
                raise BadItem(f"the path {file.href} leaves the package, and is refused")
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name too long)
                return path
        return None

    def choose(self, files: Iterable["File"]) -> PageFiles:
        """OCR before ground truth, markup before plain text, and the largest image."""
        files = [f for f in files if not self._groups or self._groups.intersection(f.groups)]
        files.sort(key=lambda file: bool(_GROUND_TRUTH.search(" ".join(file.groups))))
        paths = list(filter(None, map(self.locate, files)))
        texts = sorted((p for p in paths if is_text(p.name)), key=lambda p: not is_markup(p.name))
        images = [path for path in paths if is_image(path.name)]
        if not texts and not images:
            unlisted = "none in those file groups" if self._groups else "it names no file"
            wanted = ", ".join(dict.fromkeys(file.href for file in files if file.href)) or unlisted
            raise BadItem(f"the package holds no text or image of this page ({wanted})")
        largest = max(images, key=lambda path: path.stat().st_size, default=None)
        return PageFiles(next(iter(texts), None), largest)
