"""The default corrector. docs/correction.md tells how it works; `mender.py` is its next layer."""

from pathlib import Path
from typing import Annotated

import msgspec

import foxing
from foxing.correct.corrector import CannotCorrect
from foxing.document.corrections import Change
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Document


class ChannelCorrector:
    class Options(plugins.Options, frozen=True):
        #: A file from `foxing train corrector`. It serves its language, and the shipped the others.
        model: str | None = None
        #: How sure it must be of a change. By default, as its model says.
        threshold: Annotated[float, msgspec.Meta(ge=0.5, le=1)] | None = None

    def __init__(self, options: Options) -> None:
        from foxing.correct.channel.mender import Mender

        self._threshold = options.threshold
        self._menders: dict[str, Mender] = {}
        self.version = foxing.__version__
        self.model = "shipped"
        if options.model:
            path = Path(options.model)
            trained = Mender.from_file(path)
            self._menders[trained.model.language] = trained
            self.model = f"{path.stem}@{plugins.model_fingerprint(path)[:12]}"

    def correct(self, document: Document, language: str) -> list[Change]:
        from foxing.correct.channel.mender import Mender
        from foxing.language.choice import language_for

        text = document.text
        language = language_for(text, language)
        if not language:
            raise CannotCorrect("its language cannot be told; give --lang")
        if language not in self._menders:
            self._menders[language] = Mender.shipped(language)
        return self._menders[language].changes(text, self._threshold)
