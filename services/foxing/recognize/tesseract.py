"""The `tesseract` engine."""

import functools
import os
from typing import Annotated, Any, ClassVar

import msgspec

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import BadItem, WrongCall, needs_extra
from foxing.recognize.engine import PageImage
from foxing.recognize.tesseract_data import LanguageData, data_for_language, data_for_model
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Box, Document

#: Tesseract keeps coordinates in 16 bits.
LONGEST_SIDE = 32767
#: Each takes some tens of megabytes.
LOADED_LANGUAGES = 4


class TesseractEngine:
    """Tesseract 5 in process, for over a hundred languages."""

    class Options(plugins.Options, frozen=True):
        #: A .traineddata file, or names such as "deu+Fraktur". By default, the page's language.
        model: str | None = None
        #: Tesseract's page segmentation mode.
        psm: Annotated[int, msgspec.Meta(ge=3, le=13)] = 3

    extras: ClassVar = {"tesserocr": "tesseract"}

    def __init__(self, options: Options) -> None:
        self._library = _import_tesserocr()
        self._options = options
        self._session = functools.lru_cache(LOADED_LANGUAGES)(self._load)
        self._chosen = data_for_model(options.model) if options.model else None
        if self._chosen:
            self._session(self._chosen)
        self.version: str = self._library.tesseract_version().split()[1]
        self.model = self._chosen.names if self._chosen else "by language"

    @staticmethod
    def check_language(language: str) -> None:
        """Raises `WrongCall`, with the install command, if the language's data is missing."""
        data_for_language(language)

    def read(self, page: PageImage) -> Document:
        height, width = page.pixels.shape
        if max(height, width) > LONGEST_SIDE:
            raise BadItem(f"Tesseract reads no page with a side over {LONGEST_SIDE} pixels.")
        try:
            session = self._session(self._chosen or data_for_language(page.language))
        except WrongCall as error:
            # In a feed of many languages, the other pages go on.
            raise BadItem(str(error)) from error
        builder = DocumentBuilder()
        builder.add_page(width, height)
        try:
            session.SetImageBytes(page.pixels.tobytes(), width, height, 1, width)
            session.SetSourceResolution(round(page.dpi))
            if not session.Recognize():
                raise BadItem("Tesseract could not read the page.")
            self._add_words(session, builder)
        finally:
            session.Clear()
        return builder.build()

    def _load(self, data: LanguageData) -> Any:
        try:
            return self._library.PyTessBaseAPI(
                path=str(data.folder),
                lang=data.names,
                psm=self._options.psm,
                variables={"debug_file": os.devnull},
            )
        except RuntimeError as error:
            raise WrongCall(f"Tesseract cannot load '{data.names}' from {data.folder}.") from error

    def _add_words(self, session: Any, builder: DocumentBuilder) -> None:
        level = self._library.RIL
        words: list[WordText] = []
        for word in self._library.iterate_level(session.GetIterator(), level.WORD):
            if word.IsAtBeginningOf(level.TEXTLINE):
                builder.add_line(words)
                words = []
            if word.IsAtBeginningOf(level.PARA):
                builder.add_region()
            if not word.Empty(level.WORD):
                left, top, right, bottom = word.BoundingBox(level.WORD)
                box = Box(left=left, top=top, right=right, bottom=bottom)
                confidence = word.Confidence(level.WORD) / 100
                words.append(WordText(_text(word, level.WORD), box, confidence))
        builder.add_line(words)


def _text(word: Any, level: int) -> str:
    try:
        return str(word.GetUTF8Text(level)).strip()
    except RuntimeError:  # how tesserocr reports a word without text
        return ""


def _import_tesserocr() -> Any:
    # OpenMP reads this as it loads. Its threads slow a page down many times beside other workers.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    with needs_extra("tesseract", "The tesseract engine"):
        import tesserocr
    return tesserocr
