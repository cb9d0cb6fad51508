"""What a study is of: its texts with their pages, and what is to be found in them."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from foxing.api.study import pages
from foxing.api.study.corpus import Text, has_triggers, limited, read_corpus
from foxing.api.study.record import Record
from foxing.degrade.render.pages import Printer, Style
from foxing.errors import BadItem, WrongCall
from foxing.v1.item_pb2 import Item

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Source:
    corpus: Path
    truth: Path | None
    #: Counted from 0.
    tag_column: int | None
    language: str
    limit: int | None
    #: What the user asked for beyond entities.
    events: bool
    links: bool


class Material:
    def __init__(self, source: Source, out: Path, scratch: Path, record: Record) -> None:
        self._corpus, self._record = source.corpus, record
        self._scanned = bool(source.truth) or pages.holds_scans(source.corpus, out)
        if self._scanned:
            scans = pages.scanned(source.corpus, source.truth, out, scratch, record.leave_out)
            every = list(limited(scans, source.limit, whole=True))
        else:
            every = read_corpus(source.corpus, source.tag_column, source.events)
        self.steps = _steps(every, source.events, source.links)
        of_events = "events" in self.steps
        #: Without labels, what an extractor finds in the clean text is its gold.
        self.annotated = any(t.gold.events if of_events else t.gold.entities for t in every)
        whole = self._scanned or (of_events and not has_triggers(every))
        self.texts = list(limited(iter(every), source.limit, whole))
        for text in self.texts:
            text.gold.language = source.language or text.gold.language.lower()
        self.languages = list(dict.fromkeys(text.gold.language for text in self.texts)) or [""]
        #: How the pages were printed. None for real scans.
        self.style: dict[str, object] | None = None

    def make_pages(self, style: Style, folder: Path) -> None:
        """Prints the texts unless they have scans, and keeps those that then have pages."""
        if not self._scanned:
            printer = Printer(style)
            with self._record.timing("render"):
                pages.print_texts(self.texts, printer, style.dpi, folder, self._record.leave_out)
            fonts, skipped = sorted(printer.fonts.used), sorted(printer.skipped)
            self.style = asdict(style) | {"fonts": fonts, "skipped": skipped}
            if skipped:
                log.warning("These characters were not printed: %s", " ".join(skipped))
        self.texts = [text for text in self.texts if text.pages]
        if not self.texts:
            reasons = (f"{each.name}: {each.error}" for each in self._record.failures)
            raise BadItem(
                f"There is nothing to study. {next(reasons, f'{self._corpus} is empty')}."
            )

    def page_items(self) -> Iterator[Item]:
        return (page.item for text in self.texts for page in text.pages)


def _steps(texts: list[Text], events: bool, links: bool) -> tuple[str, ...]:
    entities = [entity for text in texts for entity in text.gold.entities]
    if events or (not entities and any(text.gold.events for text in texts)):
        return ("events",)
    if links and entities and not any(entity.links for entity in entities):
        raise WrongCall("The corpus has no links to score those of a knowledge base against.")
    return ("entities", "links") if links else ("entities",)
