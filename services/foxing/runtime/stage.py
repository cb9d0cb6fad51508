"""The stage contract: all that a host knows of a stage, and a stage of its host."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Protocol

from foxing.runtime.logs import redact
from foxing.v1.item_pb2 import Cause, Failure, Item, Provenance, Step

_RESULTS: Final = (
    *("route", "scan", "document", "reference", "alignment", "scores", "flags"),
    *("estimated_cer", "quality"),
)


class Stage(Protocol):
    """Built once from its settings, which loads its models, then called with one item at a time.

    Building raises `WrongCall` if the settings cannot work.
    """

    #: The host adds it to each item, with the stage's name and the CPU time taken.
    provenance: Provenance

    def __call__(self, item: Item) -> None:
        """Add this stage's results to the item.

        It may block, and may be killed at the deadline. It raises `BadItem` if this item can never
        succeed and `TryLater` if a retry might. The same item may come twice, and must give the
        same results.
        """


@dataclass(frozen=True)
class StageSpec:
    """How to build a stage in another process, without importing it in this one."""

    name: str
    #: As "module:Class". It is called with `settings` as keywords.
    factory: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: Tells kinds of one stage apart, as an engine's name does.
    variant: str = ""
    #: Changes when the stage would give other results, so that items are then done again.
    fingerprint: str = ""
    #: The blobs that a host must fetch before the call, as paths in the item: "scan.image".
    reads: tuple[str, ...] = ()

    @property
    def step(self) -> Step:
        return Step(stage=self.name, variant=self.variant)

    def build(self) -> Stage:
        stage: Stage = pkgutil.resolve_name(self.factory)(**self.settings)
        return stage


def fail(item: Item, stage: str, cause: Cause.ValueType, message: str) -> None:
    """End the item's route here. What it had so far is dropped, so it cannot pass for a result."""
    item.failure.CopyFrom(Failure(stage=stage, cause=cause, message=redact(message)[:2000]))
    for part in _RESULTS:
        item.ClearField(part)
