"""The default extractor: the shipped model, or another from `foxing train entities`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import foxing
from foxing.document.tags import OUTSIDE
from foxing.errors import WrongCall
from foxing.extract.extractor import Mention
from foxing.extract.trained import folder
from foxing.runtime import plugins

#: Gives each word its tag, and how sure that is.
Tagger = Callable[[Sequence[str]], list[tuple[str, float]]]


def load_tagger(model: Path, described: folder.Description) -> Tagger:
    try:
        if described.system == "crf":
            from foxing.extract.trained.crf import CrfTagger

            return CrfTagger(model)
        from foxing.extract.trained.neural import NeuralTagger

        return NeuralTagger(model, described)
    except (OSError, ValueError) as error:
        raise WrongCall(f"The model {model} is incomplete or damaged: {error}") from error


class TrainedExtractor:
    class Options(plugins.Options, frozen=True):
        #: A folder from `foxing train entities`, to use instead of the shipped model.
        model: str | None = None

    def __init__(self, options: Options) -> None:
        model = Path(options.model) if options.model else folder.SHIPPED
        described = folder.read_description(model)
        self._tagger = load_tagger(model, described)
        self.scripts = described.scripts
        self.version, self.model = foxing.__version__, model.resolve().name

    def find(self, text: str, language: str) -> Iterator[Mention]:
        from foxing.extract.tagging import TaggedWord, mentions_of, with_stops, word_spans
        from foxing.extract.trained.spelling import modern

        spans = with_stops(word_spans(text), text)
        words = [modern(text[start:end]) or "." for start, end in spans]
        tags = self._tagger(words) if words else []
        return mentions_of(
            TaggedWord(start, end, tag if start < end else OUTSIDE, confidence)
            for (start, end), (tag, confidence) in zip(spans, tags, strict=True)
        )
