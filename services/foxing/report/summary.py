"""A run's totals, as summary.json holds them."""

import msgspec

from foxing.v1.item_pb2 import Item


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    items: int
    done: int
    failed: int
    cer: float | None = None
    wer: float | None = None


class Tally:
    def __init__(self) -> None:
        self._done = self._failed = 0

    def add(self, item: Item) -> None:
        if item.HasField("failure"):
            self._failed += 1
        else:
            self._done += 1

    def summary(self) -> Summary:
        return Summary(items=self._done + self._failed, done=self._done, failed=self._failed)
