"""Estimated against true CER, on collections that nothing was trained on.

The peer is the share of words that a lexicon lacks, fitted by a straight line to the development
sets, on which the estimate's own curve was chosen too.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import foxing
from benchmarks.measure import corpora, print_table
from benchmarks.ocr_pairs import Pair, development, held_out, hipe_test
from benchmarks.pages import benchmark_pages
from foxing.api.run_folder import stored_items
from foxing.document.edits import distance
from foxing.document.profiles import profile_named
from foxing.language.lexicon import lexicon_of
from foxing.language.model import WORD
from foxing.language.plain import PlainText
from foxing.language.training.labels import Labels
from foxing.quality import sampling
from foxing.quality.calibration import Observation
from foxing.quality.estimator import Estimator, shipped_curve
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item

_CALIBRATION_PAGES = 10


class Judged(NamedTuple):
    collection: str
    item: Item
    cer: float
    #: NaN where there is no lexicon.
    unknown: float


def unknown_share(text: str, language: str) -> float:
    words, lexicon = WORD.findall(PlainText(text).text.lower()), lexicon_of(language)
    return float(np.isinf(lexicon.costs(words)).mean()) if lexicon and words else np.nan


def judged(pairs: Sequence[Pair]) -> list[Judged]:
    estimate, found = Estimator(), []
    for pair in pairs:
        item = Item(document=Document(text=pair.ocr))
        estimate(item.document, pair.language).put_on(item)
        edits, length = pair.errors()
        unknown = unknown_share(pair.ocr, pair.language)
        found.append(Judged(pair.collection, item, edits / length, unknown))
    return found


def read_pages(out: Path) -> list[Judged]:
    """The default engine's own text of data/pages. No language is given."""
    pages = {page.name: page for page in benchmark_pages()}
    with tempfile.TemporaryDirectory() as scans:
        for name, page in pages.items():
            link = Path(scans, name + page.image.suffix)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.write_bytes(page.image.read_bytes())
        foxing.run(scans, out, steps="text", workers=1)
    estimate, found = Estimator(), []
    for item in stored_items(out):
        # A run that was kept may be from before a change to the estimate.
        estimate(item.document, "", "default").put_on(item)
        edits, length = pages[item.name].errors(item.document.text)
        unknown = unknown_share(item.document.text, item.quality.language)
        name = "pages, other languages" if np.isnan(unknown) else "pages, en fr de"
        found.append(Judged(name, item, edits / length, unknown))
    return found


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    def ranks(values: np.ndarray) -> np.ndarray:
        ordered = np.sort(values)
        return np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")

    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])


def row(name: str, group: Sequence[Judged], peer: Callable[[np.ndarray], np.ndarray]) -> list[str]:
    true, unknown = np.array([each[2:] for each in group]).T
    estimated = np.array([each.item.estimated_cer for each in group])
    covered = np.mean(
        [each.item.quality.low <= each.cer <= each.item.quality.high for each in group]
    )
    error, peers_error = (np.abs(guess - true).mean() for guess in (estimated, peer(unknown)))
    peers = ["-"] * 3
    if not np.isnan(peers_error):
        peers = [
            f"{spearman(unknown, true):.2f}",
            f"{peers_error:.2%}",
            f"{error / peers_error:.2f}",
        ]
    ours = [f"{spearman(estimated, true):.2f}", f"{error:.2%}", f"{covered:.0%}"]
    return [
        name,
        str(len(group)),
        f"{true.mean():.2%}",
        *ours,
        *peers,
    ]


def by_collection(found: Sequence[Judged]) -> dict[str, list[Judged]]:
    groups: dict[str, list[Judged]] = {}
    for each in found:
        groups.setdefault(each.collection, []).append(each)
    return groups


def recalibrated(found: Sequence[Judged]) -> list[Judged]:
    """Each collection's other pages, after a calibration on a few that are spread through it."""
    again = []
    for group in by_collection(found).values():
        places = np.linspace(0, len(group) - 1, _CALIBRATION_PAGES).astype(int).tolist()
        qualities = [each.item.quality for each in group]
        seen = [
            Observation(qualities[n].apparent_cer, qualities[n].characters, group[n].cer)
            for n in places
        ]
        curve = shipped_curve(qualities[0]).refitted(seen)
        for place, (each, quality) in enumerate(zip(group, qualities, strict=True)):
            if place not in places:
                item = Item(estimated_cer=curve.cer(quality.apparent_cer))
                interval = curve.interval(quality.apparent_cer, quality.characters)
                item.quality.low, item.quality.high = interval
                again.append(each._replace(item=item))
    return again


def accuracy(pages_run: Path | None) -> None:
    chosen_on = [each for each in judged(development()) if each.item.HasField("estimated_cer")]
    peer = np.poly1d(np.polyfit([e.unknown for e in chosen_on], [e.cer for e in chosen_on], 1))
    with tempfile.TemporaryDirectory() as scratch:
        every = judged(held_out()) + read_pages(pages_run or Path(scratch))
    found = [each for each in every if each.item.HasField("estimated_cer")]
    known = [each for each in found if not np.isnan(each.unknown)]
    groups = by_collection(found) | {"**All in en, fr, de**": known}
    groups[f"The same, each set calibrated on {_CALIBRATION_PAGES} pages"] = recalibrated(known)
    heads = ("Spearman", "Mean error", "In interval", "Peer's Spearman", "Peer's error", "Ratio")
    print_table(("Set", "Items", "Mean CER", *heads), (row(*each, peer) for each in groups.items()))
    print(f"Items without an estimate: {len(every) - len(found)}\n")


def sampler(margin: float = 0.005, repeats: int = 1000) -> None:
    """Transcribing is simulated: each line's edits come from aligning its page's reference."""
    estimator, rows = Estimator(), []
    pairs = held_out()
    for name, group in by_collection(judged(pairs)).items():
        expected, lengths, edits = [], [], []
        references = (pair.reference for pair in pairs if pair.collection == name)
        for each, reference in zip(group, references, strict=True):
            lines = sampling.lines_of(each.item, estimator)
            plain = PlainText(each.item.document.text)
            printed = plain.printed_offsets(np.arange(len(plain.text)))
            starts = np.searchsorted(printed, [start for start, _ in lines.spans])
            edits += Labels(reference, plain.text).edits_from(starts).tolist()
            expected += lines.expected.tolist()
            lengths += [end - start + 1 for start, end in lines.spans]
        expected, lengths, edits = (np.array(each, float) for each in (expected, lengths, edits))
        cer, chances = edits.sum() / lengths.sum(), sampling.chances_for(margin, expected, lengths)
        results = []
        for drawn in (sampling.draw(chances, seed) for seed in range(repeats)):
            sample = chances[drawn], (edits - expected)[drawn], np.zeros(len(drawn))
            results.append(sampling.measured(*sample, expected.sum(), lengths.sum()))
        misses, margins = np.abs(np.array(results) - (cer, 0)).T
        # The size of a simple random sample that is as exact.
        spread = np.var(edits - cer * lengths) / lengths.mean() ** 2
        plain_size = 1 / (np.mean(misses**2) / spread + 1 / len(edits))
        within = (f"{np.mean(misses <= bound):.0%}" for bound in (margin, margins))
        rows.append((name, len(edits), round(chances.sum()), *within, round(plain_size)))
    heads = (f"Within {margin:.1%}", "Within its own margin", "Random lines as exact")
    print_table(("Set", "Lines", "Drawn", *heads), rows)


def speed() -> None:
    pairs = list(hipe_test())[::2]
    pages, rows = sum(len(pair.ocr) for pair in pairs) / 2000, []
    started = time.process_time()
    estimate = Estimator()
    estimate(Document(text=pairs[0].ocr), pairs[0].language)
    rows.append(("Loading, and a first page", f"{1000 * (time.process_time() - started):.0f}"))
    fold = profile_named("historical").fold
    jobs: dict[str, Callable[[Pair], object]] = {
        "The estimate": lambda pair: estimate(Document(text=pair.ocr), pair.language),
        "The share of unknown words": lambda pair: unknown_share(pair.ocr, pair.language),
        "The true CER, given a reference": lambda p: distance(fold(p.reference), fold(p.ocr)),
    }
    for name, job in jobs.items():
        started = time.process_time()
        for pair in pairs:
            job(pair)
        rows.append((name, f"{1000 * (time.process_time() - started) / pages:.1f}"))
    print_table(("For 2,000 characters", "CPU ms"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("accuracy", "sampler", "speed"))
    parser.add_argument("--pages-run", type=Path, help="keep the run over data/pages here")
    arguments = parser.parse_args()
    corpora()
    if arguments.part == "accuracy":
        accuracy(arguments.pages_run)
    else:
        {"sampler": sampler, "speed": speed}[arguments.part]()
