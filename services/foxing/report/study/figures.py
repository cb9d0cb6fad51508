"""From each page's counts to a study's rows and tolerances."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.document.confusions import ConfusionModel
from foxing.document.intervals import MIN_UNITS, intervals
from foxing.document.scores import add_edits, edit_count, error_rate, reference_length
from foxing.report.study.results import Interval, Row, Tolerance
from foxing.v1.item_pb2 import Item
from foxing.v1.score_pb2 import EditCounts

_RESAMPLES = 1000


class Unit(NamedTuple):
    """The counts of one page, or of one text where a task judges texts whole."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    damaged: int = 0
    mentions: int = 0


#: By the numbers of the text and of its page.
Units = dict[tuple[int, int], Unit]


class Errors:
    """One engine's errors under one condition."""

    def __init__(self) -> None:
        self.characters, self.words = EditCounts(), EditCounts()
        #: Each page's edits and length.
        self.pages: list[tuple[int, int]] = []
        self.confusions = ConfusionModel()
        self.failed = 0

    def add(self, item: Item) -> None:
        if item.HasField("failure"):
            self.failed += 1
            return
        self.confusions.add(item.alignment, item.scores)
        characters = item.scores.characters
        add_edits(self.characters, characters)
        add_edits(self.words, item.scores.words)
        self.pages.append((edit_count(characters), reference_length(characters)))


def clean_row(extractor: str, task: str, units: Units) -> Row:
    figures = _figures(list(units.values()))
    figures.update(cer=0.0, wer=0.0, delta=0.0)
    return Row(condition="clean", engine="", extractor=extractor, task=task, **figures)


def noisy_row(
    condition: str,
    engine: str,
    extractor: str,
    task: str,
    errors: Errors,
    units: Units,
    clean: Units,
) -> Row:
    """A page that failed on either side is left out of both."""
    shared = sorted(units.keys() & clean.keys())
    here, there = [units[key] for key in shared], [clean[key] for key in shared]
    figures, base = _figures(here), _figures(there)["f1"]
    return Row(
        condition=condition,
        engine=engine,
        extractor=extractor,
        task=task,
        cer=error_rate(errors.characters) if errors.pages else None,
        wer=error_rate(errors.words) if errors.pages else None,
        cer_interval=intervals(errors.pages),
        delta=None if None in (base, figures["f1"]) else base - figures["f1"],
        delta_interval=_delta_interval(there, here),
        failed_pages=errors.failed,
        **figures,
    )


def _figures(units: Sequence[Unit]) -> dict[str, Any]:
    tp, fp, fn, damaged, mentions = Unit(*map(sum, zip(*units, strict=True)))

    def share(part: int, whole: int) -> float | None:
        return part / whole if whole else None

    return {"tp": tp, "fp": fp, "fn": fn} | {
        "precision": share(tp, tp + fp),
        "recall": share(tp, tp + fn),
        "f1": share(2 * tp, 2 * tp + fp + fn),
        "damaged": share(damaged, mentions),
    }


def _delta_interval(clean: Sequence[Unit], noisy: Sequence[Unit]) -> Interval | None:
    """Paired: each resample takes the same pages from both sides."""
    if len(clean) < MIN_UNITS:
        return None
    # F1 is a ratio of two sums: twice the hits, over what was found and what was there.
    counts = np.array([[(2 * u.tp, 2 * u.tp + u.fp + u.fn) for u in s] for s in (clean, noisy)])
    chance = np.random.default_rng(0)
    sums: NDArray[np.int64] = np.array(
        [
            np.bincount(chance.integers(len(clean), size=len(clean)), minlength=len(clean)) @ counts
            for _ in range(_RESAMPLES)
        ]
    )
    defined = sums[sums[:, :, 1].all(axis=1)]
    if not len(defined):
        return None
    f1 = defined[:, :, 0] / defined[:, :, 1]
    low, high = np.quantile(f1[:, 0] - f1[:, 1], (0.025, 0.975))
    return float(low), float(high)


def tolerances(rows: Sequence[Row], loss: float) -> list[Tolerance]:
    """From measured conditions alone: nothing is interpolated."""
    series = defaultdict(list)
    for row in rows:
        if row.cer is not None and row.delta is not None:
            point = row.cer, row.delta <= loss, row.condition
            series[row.engine, row.extractor, row.task].append(point)
    found = []
    for key, points in series.items():
        highest = None
        for cer, within, condition in sorted(points):
            if not within:
                found.append(Tolerance(*key, highest, condition, cer))
                break
            highest = cer
        else:
            found.append(Tolerance(*key, highest, None, None))
    return found
