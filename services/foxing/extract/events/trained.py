"""The detector for a model from `foxing train events`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import foxing
from foxing.document.events import TRIGGER
from foxing.document.tags import common_type
from foxing.extract.events import folder
from foxing.extract.events.detector import Finding, Part, Text
from foxing.extract.extractor import Mention
from foxing.runtime import plugins


class TrainedDetector:
    class Options(plugins.Options, frozen=True):
        #: The model's folder.
        model: str

    def __init__(self, options: Options) -> None:
        from foxing.extract.events.cnn import CnnTagger
        from foxing.extract.trained.extractor import TrainedExtractor

        model = Path(options.model)
        described = folder.read_description(model)
        self._tagger = (
            CnnTagger(model, described)
            if described.system == "cnn"
            else TrainedExtractor(TrainedExtractor.Options(model=options.model))
        )
        self._spellings = {common_type(kind): kind for kind in described.types}
        self._roles: dict[str, list[str]] = defaultdict(list)
        for kind, mark, role in (each.partition(folder.ROLE_MARK) for each in described.types):
            if mark:
                self._roles[kind].append(role)
        self.version, self.model = foxing.__version__, model.resolve().name

    def find(self, text: Text) -> Iterator[Finding]:
        tagged: dict[tuple[str, str], list[Mention]] = defaultdict(list)
        for mention in self._tagger.find(text.content, text.language):
            kind, _, role = self._spellings[mention.type].partition(folder.ROLE_MARK)
            if role:
                tagged[kind, role].append(mention)
            else:
                yield Finding(kind, [Part(TRIGGER, mention.start, mention.end)], mention.confidence)
        for kind, roles in self._roles.items():
            best = {r: _likeliest(tagged[kind, r], text.content) for r in roles if tagged[kind, r]}
            if roles[0] in best:
                parts = [Part(role, each.start, each.end) for role, each in best.items()]
                yield Finding(kind, parts, best[roles[0]].confidence)


def _likeliest(mentions: list[Mention], text: str) -> Mention:
    """The first mention of the words that were tagged most often and most surely."""
    alike = defaultdict(list)
    for mention in mentions:
        alike[text[mention.start : mention.end].casefold()].append(mention)
    return max(alike.values(), key=lambda each: sum(one.confidence or 0 for one in each))[0]
