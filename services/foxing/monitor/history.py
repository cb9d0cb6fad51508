"""The latest finished items, one row each however often it is delivered."""

import math
import sys
import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.v1.item_pb2 import FLAG_BLANK, FLAG_UNREAD, Outcome

#: Over five hours at a million pages a day. Counting items, not hours, keeps memory flat and lets
#: Monday's pages be held against Friday's.
CAPACITY = 240_000

Rows = NDArray[Any]

_ROW = np.dtype(
    [
        ("id", np.int64),
        ("source", np.int64),
        ("collection", object),
        ("engine", object),
        ("finished_at", np.float64),
        ("failed", np.bool_),
        ("no_text", np.bool_),
        ("characters", np.float64),
        ("confidence", np.float64),
        ("estimated_cer", np.float64),
        ("character_edits", np.float64),
        ("reference_characters", np.float64),
    ]
)


class Source(NamedTuple):
    collection: str
    engine: str


class History:
    """One thread may add while another reads."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._rows = np.zeros(capacity, _ROW)
        self._place_of: dict[int, int] = {}
        self._lock = threading.Lock()

    def add(self, outcome: Outcome) -> None:
        """A repeat changes nothing. A failed item that was retried takes its new outcome."""
        key, failed = hash(outcome.id), bool(outcome.cause)
        with self._lock:
            if key not in self._place_of:
                if len(self._place_of) == len(self._rows):
                    self._forget_oldest()
                self._place_of[key] = len(self._place_of)
            elif failed or not self._rows["failed"][self._place_of[key]]:
                return
            self._rows[self._place_of[key]] = (
                key,
                hash((outcome.collection, outcome.engine)),
                sys.intern(outcome.collection),
                sys.intern(outcome.engine),
                outcome.finished_at,
                failed,
                FLAG_BLANK in outcome.flags or FLAG_UNREAD in outcome.flags,
                outcome.characters,
                outcome.confidence if outcome.HasField("confidence") else math.nan,
                outcome.estimated_cer if outcome.HasField("estimated_cer") else math.nan,
                outcome.character_edits,
                outcome.reference_characters,
            )

    def _forget_oldest(self) -> None:
        # By the items' own times: partitions are not read in step.
        kept = self._rows[np.argsort(self._rows["finished_at"])[len(self._rows) // 10 + 1 :]]
        self._rows[: len(kept)] = kept
        self._place_of = {key: place for place, key in enumerate(kept["id"].tolist())}

    def active_since(self, start: float) -> dict[Source, Rows]:
        """All the rows, oldest first, of each source that has finished an item since `start`."""
        with self._lock:
            rows = self._rows[: len(self._place_of)]
            order = np.lexsort((rows["finished_at"], rows["source"]))
            active = np.unique(rows["source"][rows["finished_at"] > start])
            rows = rows[order[np.isin(rows["source"][order], active)]]
        groups = np.split(rows, np.flatnonzero(np.diff(rows["source"])) + 1) if len(rows) else []
        return {Source(group["collection"][0], group["engine"][0]): group for group in groups}
