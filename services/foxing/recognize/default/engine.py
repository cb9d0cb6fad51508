"""The default engine. docs/recognition.md tells how it works, and `pages.py` is its next layer."""

import hashlib
from pathlib import Path

import foxing
from foxing.document.languages import codes_in
from foxing.errors import BadItem
from foxing.recognize.default.languages import IDEOGRAPHIC, LATIN_SCRIPT
from foxing.recognize.engine import PageImage
from foxing.runtime import plugins
from foxing.runtime.inference import Device, Precision
from foxing.v1.document_pb2 import Document


class DefaultEngine:
    class Options(plugins.Options, frozen=True):
        #: A file from `foxing train recognizer`, to read with instead of the shipped reader.
        model: str | None = None
        device: Device = "auto"
        precision: Precision = "auto"
        #: Whether a larger network votes on the most doubtful words.
        second_reading: bool = False
        #: Whether a speckled page is cleaned first.
        restore: bool = True

    @staticmethod
    def reads(language: str) -> bool:
        codes = set(codes_in(language))
        # A page has one reader, and that of ideographs also takes their English.
        return codes <= LATIN_SCRIPT or codes <= IDEOGRAPHIC | {"en"}

    def __init__(self, options: Options) -> None:
        from foxing.recognize.default.pages import PageReader
        from foxing.recognize.default.reader import READER

        path = Path(options.model) if options.model else READER
        self._options = options
        self._pages = PageReader(path, options.device, options.precision)
        self.version = foxing.__version__
        self.model = f"{path.stem}@{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"

    def read(self, page: PageImage) -> Document:
        from foxing.recognize.default.restoration import despeckled
        from foxing.recognize.ink import read_either_way

        # A user's own model may have learnt other letters.
        if not self.reads(page.language) and not self._options.model:
            raise BadItem(
                f"the default engine cannot read the language '{page.language}'; "
                "use --engine auto or --engine tesseract"
            )
        pixels = despeckled(page.pixels) if self._options.restore else page.pixels
        if IDEOGRAPHIC.intersection(codes_in(page.language)):
            return read_either_way(self._pages.read_ideographs, pixels)
        again = self._options.second_reading
        return read_either_way(lambda grey: self._pages.read_latin_script(grey, again), pixels)
