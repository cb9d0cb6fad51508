"""The engine contract. An engine is one class behind an entry point in `foxing.engines`."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from foxing.v1.document_pb2 import Document


@dataclass(frozen=True)
class PageImage:
    #: Rows of 8-bit grey, 0 black to 255 white, with any EXIF rotation applied. Read-only.
    pixels: NDArray[np.uint8]
    #: As the file states it, or else assumed.
    dpi: float = 300
    #: An ISO 639 code, or empty if unknown.
    language: str = ""


class Engine(Protocol):
    """Built once in each worker, as `Engine(options)`, and uses one thread.

    The class has a nested `Options`, a subclass of `foxing.runtime.plugins.Options`. Importing its
    module is cheap: heavy libraries and models load when it is built, which raises `WrongCall` if
    it cannot work. If it has a static `check_language(language)`, a run calls that before its
    first page, so that it may raise `WrongCall` once.
    """

    #: The engine's version and the model's name, as results record them.
    version: str
    model: str

    def read(self, page: PageImage) -> Document:
        """The page's text in reading order, with boxes in its pixels. See `DocumentBuilder`.

        It raises `BadItem` if the page can never be read, and `TryLater` if a retry might succeed.
        An empty document means that it saw no text, never that it failed.
        """
