"""A small and a large input of each kind, for timing the interfaces."""

import csv
import gzip
import itertools
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.measure import corpora


class Size(NamedTuple):
    pages_on_a_sheet: int
    characters: int
    tokens: int
    entries: int
    items: int


SIZES = {
    "small": Size(pages_on_a_sheet=1, characters=2_000, tokens=400, entries=500, items=10),
    "large": Size(
        pages_on_a_sheet=10, characters=200_000, tokens=10_000, entries=50_000, items=400
    ),
}


def write_inputs(folder: Path, size: Size) -> None:
    (folder / "truth").mkdir(parents=True)
    _sheet(size.pages_on_a_sheet).save(folder / "scan.jpg", quality=85)
    with (corpora() / "ocr-pairs/bln600/train.csv").open(encoding="utf-8", newline="") as file:
        pairs = [(row["OCR Text"], row["Ground Truth"]) for row in csv.DictReader(file)]
    lengths = itertools.accumulate(len(ocr) for ocr, _ in pairs)
    taken = pairs[: next(at for at, total in enumerate(lengths) if total > size.characters)]
    for name, lines in zip(("ocr.txt", "truth/ocr.txt"), zip(*taken, strict=True), strict=True):
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    (folder / "items").mkdir()
    for number in range(size.items):
        lines = (ocr for ocr, _ in pairs[15 * number : 15 * number + 15])
        (folder / "items" / f"{number}.txt").write_text("\n".join(lines), encoding="utf-8")
    _head("entities/wikineural/en-val.conllu.gz", size.tokens, folder / "corpus.conll")
    _head("linking/kb/entities.jsonl.gz", size.entries, folder / "entries.jsonl")


def _sheet(count: int) -> Image.Image:
    """Book pages side by side, as one scan."""
    pages = [Image.open(path).convert("L") for path in _book_pages()[:count]]
    width, height = (max(page.size[axis] for page in pages) for axis in (0, 1))
    columns = min(count, 5)
    sheet = Image.new("L", (columns * width, count // columns * height), 255)
    for at, page in enumerate(pages):
        sheet.paste(page, (at % columns * width, at // columns * height))
    return sheet


def _book_pages() -> list[Path]:
    return sorted((corpora() / "pages/nubis-fr").glob("*.jpg"))


def _head(source: str, lines: int, out: Path) -> None:
    with gzip.open(corpora() / source) as file:
        out.write_bytes(b"".join(itertools.islice(file, lines)))
