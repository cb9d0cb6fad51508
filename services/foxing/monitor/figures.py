"""The history as Prometheus gauges. Each is worked out afresh, so none can count twice."""

import time
from collections.abc import Callable, Iterator

import numpy as np
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from foxing.monitor.drift import SIGNALS, drifting
from foxing.monitor.history import History, Rows, Source

WINDOWS = {"5m": 300, "1h": 3600}
MAX_SOURCES = 50
MAX_LABEL_LENGTH = 100
OTHER = Source("(other)", "(other)")


def _ratio(part: Rows, whole: Rows) -> float | None:
    known = np.isfinite(part)
    total = whole[known].sum()
    return float(part[known].sum() / total) if total else None


def _by_characters(field: str) -> Callable[[Rows, float], float | None]:
    return lambda rows, _: _ratio(rows[field] * rows["characters"], rows["characters"])


# Each takes a window's rows and its seconds. None leaves the series out.
_FIGURES: dict[str, tuple[str, Callable[[Rows, float], float | None]]] = {
    "items": ("Items finished, failed ones included.", lambda rows, _: len(rows)),
    "failed_items": ("Items failed.", lambda rows, _: rows["failed"].sum()),
    "no_text_items": ("Pages that were blank or unread.", lambda rows, _: rows["no_text"].sum()),
    "characters": ("Characters read.", lambda rows, _: rows["characters"].sum()),
    "items_per_second": ("Throughput.", lambda rows, seconds: len(rows) / seconds),
    "failure_ratio": (
        "The share of items that failed.",
        lambda rows, _: rows["failed"].mean() if len(rows) else None,
    ),
    "confidence": ("The engine's mean confidence.", _by_characters("confidence")),
    "estimated_cer": ("The estimated character error rate.", _by_characters("estimated_cer")),
    "cer": (
        "The character error rate of the items with a reference.",
        lambda rows, _: _ratio(rows["character_edits"], rows["reference_characters"]),
    ),
}


class Figures(Collector):
    def __init__(self, history: History, clock: Callable[[], float] = time.time) -> None:
        self._history = history
        self._clock = clock

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = self._clock()
        sources = self._labelled_sources(now)

        drift = GaugeMetricFamily(
            "foxing_drift",
            "1 while the latest pages are much worse than the earlier ones.",
            labels=(*Source._fields, "signal"),
        )
        for source, (_, raised) in sources.items():
            for signal in SIGNALS:
                drift.add_metric((*source, signal), int(signal in raised))
        yield drift

        windows = [
            ((*source, window), rows[rows["finished_at"] > now - seconds], seconds)
            for source, (rows, _) in sources.items()
            for window, seconds in WINDOWS.items()
        ]
        for name, (description, figure) in _FIGURES.items():
            gauge = GaugeMetricFamily(
                f"foxing_window_{name}", description, labels=(*Source._fields, "window")
            )
            for labels, rows, seconds in windows:
                if (value := figure(rows, seconds)) is not None:
                    gauge.add_metric(labels, float(value))
            yield gauge

    def _labelled_sources(self, now: float) -> dict[Source, tuple[Rows, set[str]]]:
        """Drifting sources get a label of their own first, then the busiest; the rest share one."""
        start = now - max(WINDOWS.values())
        judged = [
            (source, rows[rows["finished_at"] > start], drifting(rows, now))
            for source, rows in self._history.active_since(start).items()
        ]
        judged.sort(key=lambda entry: (not entry[2], -len(entry[1]), entry[0]))
        parts: dict[Source, list[Rows]] = {}
        raised: dict[Source, set[str]] = {}
        for rank, (source, rows, signals) in enumerate(judged):
            label = Source(*(name[:MAX_LABEL_LENGTH] for name in source))
            label = label if rank < MAX_SOURCES else OTHER
            parts.setdefault(label, []).append(rows)
            raised.setdefault(label, set()).update(signals)
        return {label: (np.concatenate(parts[label]), raised[label]) for label in parts}
