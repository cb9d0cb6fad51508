"""One kraken model through Foxing and through kraken's own command, as whole processes.

kraken's command takes half a minute a page, so by default this reads the first page of each set.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import FOXING, Cost, corpora, measure, print_table
from benchmarks.pages import Page, benchmark_pages

MODEL = "models/catmus-print-fondue-tiny-2024-01-31.mlmodel"


def run_foxing(scans: Path, model: Path, out: Path, cache: Path) -> Cost:
    options = ("--engine", "kraken", "--model", model, "--device", "cpu", "--steps", "text")
    command = [*FOXING, "run", scans, "--out", out, "--workers", 1, *options]
    return measure(command, {"FOXING_CACHE": str(cache)})


def run_kraken(scans: Path, model: Path, out: Path) -> Cost:
    """All pages in one process, on one thread, with the segmenter that baseline models need."""
    out.mkdir(parents=True)
    pairs = [part for scan in scans.iterdir() for part in ("-i", scan, out / f"{scan.stem}.txt")]
    steps = ("segment", "-bl", "ocr", "-m", model, "--num-line-workers", 0)
    command = [Path(sys.executable).with_name("kraken"), "-d", "cpu", *pairs, *steps]
    return measure(command, {"OMP_NUM_THREADS": "1"})


def cer(pages: dict[int, Page], texts: Path) -> str:
    outputs = {number: (texts / f"{number}.txt").read_text(encoding="utf-8") for number in pages}
    edits, lengths = zip(*(page.errors(outputs[n]) for n, page in pages.items()), strict=True)
    return f"{100 * sum(edits) / sum(lengths):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="read every page")
    parser.add_argument("--model", type=Path, help="a baseline model, in place of CATMuS-Print")
    arguments = parser.parse_args()
    model = arguments.model or corpora() / MODEL
    chosen = benchmark_pages()
    if not arguments.all:
        chosen = list({page.collection: page for page in reversed(chosen)}.values())[::-1]
    pages = dict(enumerate(chosen))

    with tempfile.TemporaryDirectory() as scratch:
        scans, cache, first, ours, theirs = (Path(scratch, name) for name in "abcde")
        scans.mkdir()
        for number, page in pages.items():
            shutil.copy(page.image, scans / f"{number}{page.image.suffix}")
        costs = {
            "kraken's command": run_kraken(scans, model, theirs),
            "Foxing, converting the model": run_foxing(scans, model, first, cache),
            "Foxing": run_foxing(scans, model, ours, cache),
        }
        groups = {
            name: {number: page for number, page in pages.items() if page.collection == name}
            for name in sorted({page.collection for page in chosen})
        } | {"all": pages}
        print_table(
            ("Set", "Pages", "kraken CER %", "Foxing CER %"),
            ((n, len(g), cer(g, theirs), cer(g, ours / "text")) for n, g in groups.items()),
        )
    peer = costs["kraken's command"].cpu_seconds
    print_table(
        (model.name, "CPU seconds a page", "Speed", "Peak MB"),
        (
            (name, f"{cpu / len(pages):.2f}", f"{peer / cpu:.1f}x", f"{peak:.0f}")
            for name, (cpu, _, peak) in costs.items()
        ),
    )


if __name__ == "__main__":
    main()
