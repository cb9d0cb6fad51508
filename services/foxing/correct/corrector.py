"""The corrector contract. A corrector is one class behind an entry point in `foxing.correctors`."""

from collections.abc import Sequence
from typing import Protocol

from foxing.document.corrections import Change
from foxing.v1.document_pb2 import Document


class CannotCorrect(Exception):
    """The corrector has no model for this text. It is kept as it is, with this as a warning."""


class Corrector(Protocol):
    """Built once in each worker, as `Corrector(options)`, and uses one thread.

    The class has a nested `Options`, a subclass of `foxing.runtime.plugins.Options`. Importing its
    module is cheap: models load when it is built, which raises `WrongCall` if it cannot work.
    """

    #: The corrector's version and the model's name, as results record them.
    version: str
    model: str

    def correct(self, document: Document, language: str) -> Sequence[Change]:
        """The changes to `document.text`, which it leaves as it is. The language may be empty.

        Changes do not overlap, and neither add nor remove a line end. One that rewrites whole text
        gets them from `foxing.correct.rewriting.changes_between`. It raises `CannotCorrect`,
        `BadItem`, or `TryLater` if a retry might succeed.
        """
