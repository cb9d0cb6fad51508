"""The default engine beside the Tesseract 5 command, as whole processes on one thread each.

Foxing reads all the pages in one run for the total, and each set in a run of its own for its row,
so every row pays for start-up. Tesseract likewise gets each model's pages in one process.

It needs Debian's tesseract-ocr-{ces,dan,deu,eng,fra,frk,slk,script-frak,script-latn}.
"""

import argparse
import itertools
import math
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from PIL import Image

from benchmarks.measure import FOXING, Cost, measure, print_table
from benchmarks.pages import Page, benchmark_pages

# Of the models installed, those that could suit each kind of type.
_RIVAL_MODELS = {True: ("Fraktur", "frk"), False: ("Latin",)}


def run_foxing(pages: list[Page], workers: int = 1) -> tuple[Cost, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        scans, out = Path(scratch, "scans"), Path(scratch, "out")
        scans.mkdir()
        for index, page in enumerate(pages):
            (scans / f"{index}{page.image.suffix}").write_bytes(page.image.read_bytes())
        cost = measure(
            [*FOXING, "run", scans, "--out", out, "--steps", "text", "--workers", workers]
        )
        return cost, [(out / f"text/{i}.txt").read_text("utf-8") for i in range(len(pages))]


def run_tesseract(pages: list[Page], model: str) -> tuple[float, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        listing, out = Path(scratch, "pages.txt"), Path(scratch, "out")
        listing.write_text("".join(f"{page.image}\n" for page in pages))
        cost = measure(["tesseract", listing, out, "-l", model], {"OMP_THREAD_LIMIT": "1"})
        return cost.cpu_seconds, out.with_suffix(".txt").read_text("utf-8").split("\f")[
            : len(pages)
        ]


def error_rate(pages: list[Page], texts: list[str]) -> float:
    counts = [page.errors(text) for page, text in zip(pages, texts, strict=True)]
    return sum(edits for edits, _ in counts) / sum(length for _, length in counts)


def groups(pages: list[Page], key: Callable[[Page], object]) -> list[list[Page]]:
    return [list(group) for _, group in itertools.groupby(pages, key)]


def compare(pages: list[Page]) -> None:
    seconds: dict[Page, float] = {}
    texts: dict[Page, str] = {}
    for group in groups(pages, lambda page: (page.collection, page.tesseract_model)):
        cost, read = run_tesseract(group, group[0].tesseract_model)
        # Every row holds all of a group or none of it, so an even share is exact.
        seconds |= dict.fromkeys(group, cost / len(group))
        texts |= zip(group, read, strict=True)
    selections = {group[0].collection: group for group in groups(pages, lambda p: p.collection)}
    selections["**Roman type and typescript**"] = [page for page in pages if not page.is_fraktur]
    selections["**All**"] = pages
    rows = []
    for name, chosen in selections.items():
        ours, read = run_foxing(chosen)
        theirs = sum(seconds[page] for page in chosen)
        rates = error_rate(chosen, read), error_rate(chosen, [texts[page] for page in chosen])
        errors = (f"{rates[0]:.2%}", f"{rates[1]:.2%}", f"{rates[0] / rates[1]:.2f}")
        speeds = (f"{ours.cpu_seconds:.1f}", f"{theirs:.1f}", f"{theirs / ours.cpu_seconds:.1f}x")
        rows.append((name, len(chosen), *errors, *speeds))
    heads = ("Foxing CER", "Tesseract CER", "Errors", "Foxing CPU s", "Tesseract CPU s", "Speed")
    print_table(("Set", "Pages", *heads), rows)


def scale_up(pages: list[Page]) -> None:
    # In this order, so that a machine whose speed drifts favours neither.
    runs = [run_foxing(pages, workers)[0] for workers in (1, 2)]
    # Cores that share a cache slow each other. Two separate runs at once show by how much.
    with ThreadPoolExecutor(2) as threads:
        apart = fmean(cost.wall_seconds for cost, _ in threads.map(run_foxing, [pages, pages]))
    runs += [run_foxing(pages, workers)[0] for workers in (2, 1)]
    one_worker = Cost(*map(fmean, zip(runs[0], runs[3], strict=True)))
    two_workers = Cost(*map(fmean, zip(runs[1], runs[2], strict=True)))
    largest = max(pages, key=lambda page: len(page.reference))
    with tempfile.TemporaryDirectory() as scratch, Image.open(largest.image) as image:
        factor = math.sqrt(50e6 / (image.width * image.height))
        enlarged = largest._replace(image=Path(scratch, "large.tif"))
        image.resize([math.ceil(side * factor) for side in image.size]).save(enlarged.image)
        large, read = run_foxing([enlarged])
    print_table(
        ("Measure", "Value"),
        [
            ("Peak memory of a worker, all pages", f"{one_worker.peak_megabytes:.0f} MB"),
            ("Pages a second, one worker", f"{len(pages) / one_worker.wall_seconds:.2f}"),
            (
                "Two workers against one",
                f"{one_worker.wall_seconds / two_workers.wall_seconds:.2f}x",
            ),
            (
                "Two separate runs at once against one",
                f"{2 * one_worker.wall_seconds / apart:.2f}x",
            ),
            (
                f"{largest.name} enlarged to 50 megapixels",
                f"{large.peak_megabytes:.0f} MB, {large.cpu_seconds:.1f} CPU s, "
                f"CER {error_rate([enlarged], read):.2%}",
            ),
        ],
    )


def choose_models(pages: list[Page]) -> None:
    rows = []
    for group in groups(pages, lambda page: (page.collection, page.tesseract_model)):
        for model in dict.fromkeys((group[0].tesseract_model, *_RIVAL_MODELS[group[0].is_fraktur])):
            seconds, read = run_tesseract(group, model)
            rows.append((group[0].name, model, f"{error_rate(group, read):.2%}", f"{seconds:.1f}"))
    print_table(("First page", "Tesseract's model", "CER", "CPU s"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choose-models", action="store_true", help="compare Tesseract's models")
    parser.add_argument("--scaling", action="store_true", help="measure memory and two workers")
    arguments = parser.parse_args()
    chosen = (
        choose_models if arguments.choose_models else scale_up if arguments.scaling else compare
    )
    chosen(benchmark_pages())
