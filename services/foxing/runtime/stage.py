"""The stage contract: all that a host knows of a stage, and a stage of its host."""

from typing import ClassVar, Protocol

from foxing.v1.item_pb2 import Item, Provenance


class Stage(Protocol):
    """Built once from its settings, which loads its models, then called with one item at a time.

    Building raises `WrongCall` if the settings cannot work.
    """

    #: The fields of the item whose blobs the host must fetch before the call.
    reads: ClassVar[tuple[str, ...]]

    #: The host adds it to each item, with the stage's name and the CPU time taken.
    provenance: Provenance

    def __call__(self, item: Item) -> None:
        """Add this stage's results to the item.

        It may block, and may be killed at the deadline. It raises `BadItem` if this item can never
        succeed and `TryLater` if a retry might. The same item may come twice, and must give the
        same results.
        """
