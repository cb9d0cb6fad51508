"""Checks the default engine on a GPU against the CPU, and measures its pages a second.

It needs the `gpu` extra and nothing else: the pages are the repository's examples.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.measure import FOXING, measure, print_table

_EXAMPLES = sorted((Path(__file__).parents[1] / "examples/pages").glob("*.jpg"))
#: Devices round differently, which may turn a doubtful character.
_TOLERANCE = 0.005


def read(device: str, count: int, workers: int, model: Path | None) -> tuple[float, list[str]]:
    """The wall seconds for `count` pages, and the text of each example."""
    with tempfile.TemporaryDirectory() as scratch:
        scans, out = Path(scratch, "scans"), Path(scratch, "out")
        scans.mkdir()
        for index in range(count):
            (scans / f"{index}.jpg").write_bytes(_EXAMPLES[index % len(_EXAMPLES)].read_bytes())
        options = ["--steps", "text", "--device", device, "--workers", workers]
        options += ["--model", model] if model else []
        cost = measure([*FOXING, "run", scans, "--out", out, *options])
        texts = [(out / f"text/{i}.txt").read_text("utf-8") for i in range(len(_EXAMPLES))]
        return cost.wall_seconds, texts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 16))
    parser.add_argument("--device", default="cuda", help="'cpu' tries the script without a GPU")
    parser.add_argument("--model", type=Path, help="a model of your own, or a kraken model")
    given = parser.parse_args()
    pages = max(given.pages, len(_EXAMPLES))
    seconds, texts = read(given.device, pages, given.workers, given.model)
    expected = "".join(read("cpu", len(_EXAMPLES), 1, given.model)[1])
    differing = Levenshtein.distance(expected, "".join(texts)) / len(expected)
    print_table(
        ("Device", "Workers", "Pages", "Pages a second", "Characters unlike the CPU's"),
        [(given.device, given.workers, pages, f"{pages / seconds:.1f}", f"{differing:.2%}")],
    )
    sys.exit(differing > _TOLERANCE)
