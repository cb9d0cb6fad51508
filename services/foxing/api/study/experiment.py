"""Conditions by engines by extractors: first every page is read, and then every text is tagged."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from foxing.api import stages
from foxing.api.dispatch import progress_bar
from foxing.api.study import counting
from foxing.api.study.contestants import Extractor
from foxing.api.study.corpus import Text, has_triggers
from foxing.api.study.export import export
from foxing.api.study.hosts import Host
from foxing.api.study.material import Material
from foxing.api.study.readings import Reading, clean_reading, reading_of
from foxing.api.study.record import Record
from foxing.degrade.conditions import folder_name
from foxing.degrade.effects import fingerprint
from foxing.document.blobs import blob_of_bytes
from foxing.errors import BadItem
from foxing.report.study.figures import Errors, Units, clean_row, noisy_row
from foxing.report.study.results import Row
from foxing.runtime.files import write_whole
from foxing.runtime.stage import StageSpec
from foxing.v1.degrade_pb2 import Degradation
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request, SourceFile, Step

#: By extractor and task.
_Found = dict[tuple[str, str], Units]


@dataclass(kw_only=True)
class Experiment:
    material: Material
    conditions: Sequence[Degradation]
    engines: Sequence[StageSpec]
    extractors: Sequence[Extractor]
    #: The entity types that count. Without any, those of the gold.
    types: Collection[str]
    host: Host
    record: Record
    progress: bool
    #: By extractor.
    _gold: dict[str, list[Text]] = field(default_factory=dict)

    @property
    def texts(self) -> list[Text]:
        return self.material.texts

    def recognize(self, profile: str, max_megapixels: float | None) -> None:
        specs = [stages.ingest_stage(max_megapixels), stages.degrade_stage(max_megapixels)]
        specs += [*self.engines, stages.ALIGN, stages.SCORE]
        pages = sum(len(text.pages) for text in self.texts)
        with (
            progress_bar(pages * len(self.conditions) * len(self.engines), self.progress) as bar,
            self.host.working(specs, bar),
        ):
            bar.set_description("Reading")
            for engine in self.engines:
                for condition in self.conditions:
                    items = self._page_items(condition, engine, profile)
                    self.host.send(items, engine.fingerprint + fingerprint(condition))
            self.host.wait()

    def extract(self, export_to: Path) -> tuple[list[Row], list[Row]]:
        """The rows of the clean text, and the others. Each noisy corpus is exported on the way."""
        versions = 1 + len(self.conditions) * len(self.engines)
        rows = []
        with (
            progress_bar(versions * len(self.texts) * len(self.extractors), self.progress) as bar,
            self.host.working([each.spec for each in self.extractors], bar),
        ):
            bar.set_description("Extracting")
            clean = self._found("clean", list(map(clean_reading, self.texts)))
            for engine in (spec.variant for spec in self.engines):
                for condition in self.conditions:
                    place = _place(condition, engine)
                    readings, errors = self._read(place)
                    folder = export_to / folder_name(condition.condition) / engine
                    self._export(readings, errors, folder)
                    rows += [
                        noisy_row(condition.condition, engine, *key, errors, units, clean[key])
                        for key, units in self._found(place, readings).items()
                    ]
        return [clean_row(*key, units) for key, units in clean.items()], rows

    def _page_items(
        self, condition: Degradation, engine: StageSpec, profile: str
    ) -> Iterator[Item]:
        steps = [Step(stage=name) for name in ("ingest", "degrade", "align", "score")]
        steps.insert(2, engine.step)
        for text in self.texts:
            request = Request(
                language=text.gold.language,
                profile=profile,
                engine=engine.variant,
                scored=True,
                degradation=condition,
            )
            for page in text.pages:
                name = f"{_place(condition, engine.variant)}/{page.item.name}"
                source, truth = page.item.source, page.item.truth
                yield Item(name=name, source=source, truth=truth, request=request, route=steps)

    def _read(self, place: str) -> tuple[list[Reading], Errors]:
        readings, errors = [], Errors()
        for text in self.texts:
            results = [self._result(f"{place}/{page.item.name}") for page in text.pages]
            for item in results:
                errors.add(item)
            readings.append(reading_of(text, results))
        return readings, errors

    def _export(self, readings: list[Reading], errors: Errors, folder: Path) -> None:
        pairs = zip(self.texts, readings, strict=True)
        with self.record.timing("export"):
            export([(text, each.noisy) for text, each in pairs if not each.failed], folder)
            write_whole(folder / "confusions.json", errors.confusions.to_json())

    def _found(self, place: str, readings: list[Reading]) -> _Found:
        dates = str([text.gold.date for text in self.texts])
        for extractor in self.extractors:
            items = self._text_items(place, extractor, readings)
            self.host.send(items, extractor.spec.fingerprint + dates)
        self.host.wait()
        found: _Found = defaultdict(dict)
        for extractor in self.extractors:
            results = [self._result(_name(place, extractor, at)) for at in range(len(readings))]
            for number, counted in self._counted(extractor, readings, results):
                for task, units in counted.items():
                    found[extractor.label, task] |= {(number, at): units[at] for at in units}
        return found

    def _text_items(
        self, place: str, extractor: Extractor, readings: list[Reading]
    ) -> Iterator[Item]:
        for number, (text, reading) in enumerate(zip(self.texts, readings, strict=True)):
            read = reading.noisy.text
            yield Item(
                name=_name(place, extractor, number),
                # An item's id comes from its files.
                source=SourceFile(blob=blob_of_bytes(read.encode()), file_name=f"{number}.txt"),
                document=Document(text=read, date=text.gold.date),
                request=Request(language=text.gold.language, extract=extractor.steps),
                route=[extractor.spec.step],
            )

    def _counted(
        self, extractor: Extractor, readings: list[Reading], results: list[Item]
    ) -> Iterator[tuple[int, counting.Counted]]:
        if extractor.label not in self._gold:
            self._gold[extractor.label] = self._gold_for(extractor, results)
        texts = self._gold[extractor.label]
        types = self.types or {entity.type for text in texts for entity in text.gold.entities}
        by_trigger = has_triggers(texts)
        for number, (text, reading, item) in enumerate(zip(texts, readings, results, strict=True)):
            if "events" in extractor.steps:
                counted = counting.count_events(text, reading, item.document, by_trigger)
            else:
                links = "links" in extractor.steps
                counted = counting.count_entities(text, reading, item.document, types, links)
            failed = item.HasField("failure")
            yield number, {task: {} for task in counted} if failed else counted

    def _gold_for(self, extractor: Extractor, clean: list[Item]) -> list[Text]:
        if all(item.HasField("failure") for item in clean):
            raise BadItem(f"{extractor.label} failed on the clean text: {clean[0].failure.message}")
        if self.material.annotated:
            return self.texts
        pairs = zip(self.texts, clean, strict=True)
        return [replace(text, gold=item.document) for text, item in pairs]

    def _result(self, name: str) -> Item:
        item = self.host.result(name)
        self.record.note(item)
        return item


def _place(condition: Degradation, engine: str) -> str:
    return f"pages/{folder_name(condition.condition)}/{engine}"


def _name(place: str, extractor: Extractor, number: int) -> str:
    return f"{extractor.label}/{place}/text-{number + 1:05}"
