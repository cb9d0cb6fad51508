"""Whether a source's latest pages are much worse than its earlier ones.

Pages are judged in blocks, not in spans of time, so a bad batch shows whether it passes in seconds
or in hours. The test is on the size of the change: pages of one book resemble each other, so a
test of significance would fire at every new book.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foxing.monitor.history import Rows

BLOCK = 40
#: A bad block keeps the signal up this long, so that an alert sees even a short batch.
HOLD_SECONDS = 900


@dataclass(frozen=True)
class Signal:
    #: How bad each page is; NaN where that is unknown.
    badness: Callable[[Rows], Rows]
    #: A block must be worse than usual by this much, and by this factor.
    margin: float
    factor: float = 1
    #: Shares are means. Error rates are medians, which a few plates or tables do not move.
    is_share: bool = False

    def has_drifted(self, rows: Rows, now: float) -> bool:
        badness = self.badness(rows)
        known = np.flatnonzero(np.isfinite(badness))
        if len(known) < 2 * BLOCK:
            return False
        places = known[len(known) % BLOCK :].reshape(-1, BLOCK)
        levels = (np.mean if self.is_share else np.median)(badness[places], axis=1)
        # A block is as old as its middle page, but the newest must count in a slow feed too.
        dated_by = np.append(places[:-1, BLOCK // 2], places[-1, -1])
        recent = np.flatnonzero(rows["finished_at"][dated_by] > now - HOLD_SECONDS)
        return any(
            self._is_worse(levels[block], np.median(levels[:block])) for block in recent if block
        )

    def _is_worse(self, level: float, usual: float) -> bool:
        return bool(level >= max(usual + self.margin, usual * self.factor))


def _measured_cer(rows: Rows) -> Rows:
    length = rows["reference_characters"]
    return np.asarray(rows["character_edits"] / np.where(length > 0, length, np.nan))


SIGNALS = {
    "failures": Signal(lambda rows: rows["failed"], margin=0.25, is_share=True),
    # A book printed on one side has every second page blank, and must not count.
    "no_text": Signal(lambda rows: rows["no_text"], margin=0.65, is_share=True),
    "estimated_cer": Signal(lambda rows: rows["estimated_cer"], margin=0.03, factor=2),
    "confidence": Signal(lambda rows: 1 - rows["confidence"], margin=0.05, factor=1.5),
    "cer": Signal(_measured_cer, margin=0.03, factor=2),
}


def drifting(rows: Rows, now: float) -> set[str]:
    """The signals that are up for one source's rows, oldest first."""
    if len(rows) < 2 * BLOCK:
        return set()
    return {name for name, signal in SIGNALS.items() if signal.has_drifted(rows, now)}
