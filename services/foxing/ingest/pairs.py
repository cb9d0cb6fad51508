"""Matches the texts of two folders by name."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from foxing.errors import WrongCall
from foxing.ingest.arrival import is_litter, is_text, printable, reference_rank
from foxing.ingest.folders import walk
from foxing.ingest.packages import is_mets

# "0001.gt.txt" is the reference of "0001.ocr.xml".
_MARKS = re.compile(r"(\.(gt|ocr|pred|alto|page))+$", re.IGNORECASE)


class Pair(NamedTuple):
    name: str
    reference: Path | None
    output: Path | None


def pairs_in(references: Path, outputs: Path) -> Iterator[Pair]:
    """One folder may hold both, if its references are marked `.gt`."""
    together = references.samefile(outputs)
    truths = texts_in(references, skip=outputs)
    texts = texts_in(outputs, skip=references)
    pairs = [
        Pair(
            name,
            next((p for p in truths.get(name, ()) if _is_marked(p) or not together), None),
            next((p for p in texts.get(name, ()) if not (together and _is_marked(p))), None),
        )
        for name in sorted(truths.keys() | texts.keys())
    ]
    if together and not any(pair.reference for pair in pairs):
        pairs = [Pair(name, paths[0], paths[0]) for name, paths in sorted(texts.items())]
    if not any(pair.reference and pair.output for pair in pairs):
        raise WrongCall(f"No text in {outputs} has the name of one in {references}.")
    return iter(pairs)


def texts_in(root: Path, skip: Path | None = None) -> dict[str, list[Path]]:
    """The text files below a folder by name, the best of each name first."""
    found: dict[str, list[Path]] = {}
    for folder, file_names in walk(root, [skip] if skip else []):
        for file_name in sorted(file_names, key=reference_rank):
            path = folder / file_name
            if is_text(file_name) and not is_litter(file_name) and not is_mets(path):
                name = printable(path.relative_to(root).with_suffix("").as_posix())
                found.setdefault(unicodedata.normalize("NFC", _MARKS.sub("", name)), []).append(
                    path
                )
    return found


def _is_marked(path: Path) -> bool:
    return ".gt." in path.name.lower()
