"""The study from end to end: its pages, its experiment, its export and its report."""

import contextlib
import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from foxing.api.plan import Plan, steps_named
from foxing.api.study import contestants, pages
from foxing.api.study.corpus import Text, has_triggers, limited, read_corpus
from foxing.api.study.experiment import Experiment, made_by
from foxing.api.study.export import export
from foxing.api.study.folder import open_study_folder
from foxing.api.study.hosts import Cluster, Host, ThisMachine
from foxing.api.study.images import sample, write_images
from foxing.api.study.readings import Reading
from foxing.degrade.conditions import conditions_named, folder_name, written_out
from foxing.degrade.render.pages import Printer, Style
from foxing.document.images import MAX_MEGAPIXELS
from foxing.document.tags import common_type
from foxing.errors import BadItem, WrongCall
from foxing.recognize.choice import AUTO
from foxing.report.study.figures import tolerances
from foxing.report.study.files import write_study
from foxing.report.study.results import Condition, Failure, Maker, Study
from foxing.runtime.embedded import usable_cores
from foxing.runtime.results.admission import digest_of
from foxing.runtime.settings import DEFAULT_TIMEOUT, Settings
from foxing.v1.degrade_pb2 import Degradation

log = logging.getLogger(__name__)


def study(
    corpus: str | Path,
    out: str | Path,
    *,
    lang: str = "",
    truth: str | Path | None = None,
    column: int | None = None,
    limit: int | None = None,
    conditions: str | Sequence[str] = "hamdi",
    seed: int = 0,
    engines: Sequence[str] = (AUTO,),
    extractors: Sequence[str] = (),
    entity_models: Sequence[str | Path] = (),
    kb: str | Path | None = None,
    events: Sequence[str] = (),
    steps: str | Sequence[str] | None = None,
    types: Sequence[str] = (),
    profile: str = "strict",
    loss: float = 5,
    style: Style | None = None,
    images: bool = True,
    cluster: Settings | None = None,
    workers: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_megapixels: float | None = None,
    again: bool = False,
    progress: bool = False,
) -> Study:
    """Do what `foxing study` does. The keywords are its flags; `style` holds those of the print.

    With `cluster`, the work goes to the services that those settings reach. A page or a text that
    fails is recorded and left out of the figures. A wrong argument raises `WrongCall`.
    """
    corpus, out, style = Path(corpus), Path(out), style or Style()
    references = Path(truth) if truth else None
    damage, asked = conditions_named(conditions, seed), steps_named(steps)
    Plan(engine=AUTO, language=lang.lower(), profile=profile)
    if not corpus.exists():
        raise WrongCall(f"There is no {corpus}.")
    if not engines or (limit is not None and limit < 1):
        raise WrongCall("A study needs an engine, and --limit is at least 1.")
    if cluster:
        contestants.refuse_local_settings(entity_models, kb, events)
    record = _Record()
    with open_study_folder(out, [corpus, *filter(None, [references])]) as scratch:
        wants_events = bool(events) or "events" in asked
        if references or pages.holds_scans(corpus, out):
            scans = pages.scanned(corpus, references, out, scratch, record.leave_out)
            every = list(limited(scans, limit, whole=True))
        else:
            every = read_corpus(corpus, column and column - 1, wants_events)
        wanted = _steps(every, wants_events, bool(kb) or "links" in asked)
        if "events" in wanted and (entity_models or kb or (extractors and not cluster)):
            raise WrongCall("This is a study of events, whose detectors --events names.")
        annotated = any(t.gold.events if "events" in wanted else t.gold.entities for t in every)
        whole = "events" in wanted and not has_triggers(every)
        texts = list(limited(iter(every), limit, whole))
        for text in texts:
            text.gold.language = lang.lower() or text.gold.language.lower()
        languages = list(dict.fromkeys(text.gold.language for text in texts)) or [""]

        if cluster:
            readers = contestants.engines_served(engines, languages[0])
            taggers = contestants.extractors_served(extractors, wanted)
        else:
            readers = contestants.engines_here(engines, languages, max_megapixels)
            taggers = contestants.extractors_here(extractors, entity_models, kb, events, wanted)
        with record.timing("render"):
            print_settings = _print(texts, style, out / "pages", record)
        texts = [text for text in texts if text.pages]
        if not texts:
            reason = record.failures[0] if record.failures else Failure(str(corpus), "it is empty")
            raise BadItem(f"There is nothing to study. {reason.name}: {reason.error}.")

        host: Host
        if cluster:
            host = Cluster(cluster, f"study-{digest_of(str(out.resolve()))[:12]}", scratch, again)
        else:
            host = ThisMachine(out, workers or usable_cores(), timeout, again)
        experiment = Experiment(
            texts=texts,
            conditions=damage,
            engines=readers,
            extractors=taggers,
            host=host,
            profile=profile,
            annotated=annotated,
            types={common_type(kind) for kind in types} or None,
            leave_out=record.leave_out,
            progress=progress,
        )

        def export_read(condition: Degradation, engine: str, readings: list[Reading]) -> None:
            pairs = zip(texts, readings, strict=True)
            folder = out / "noisy" / folder_name(condition.condition) / engine
            with record.timing("export"):
                export([(text, each.noisy) for text, each in pairs if not each.failed], folder)

        with contextlib.closing(host):
            experiment.recognize(max_megapixels)
            clean, rows = experiment.extract(export_read)
        with record.timing("images"):
            samples = _images(texts, damage, max_megapixels or MAX_MEGAPIXELS, images, out)
        result = Study(
            corpus=corpus.resolve().name,
            languages=list(filter(None, languages)),
            texts=len(texts),
            tokens=sum(len(text.tokens) for text in texts),
            pages=sum(len(text.pages) for text in texts),
            annotated=annotated,
            profile=profile,
            seed=seed,
            style=print_settings,
            conditions=[Condition(each.condition, written_out(each.effects)) for each in damage],
            clean=clean,
            rows=rows,
            loss=loss / 100,
            tolerances=tolerances(rows, loss / 100),
            failures=record.failures,
            makers=[Maker(*each) for each in sorted(experiment.makers)],
            cpu_seconds=record.cpu_seconds | experiment.cpu_seconds,
        )
        write_study(result, samples, out)
    return result


class _Record:
    """What the study itself notes on the way."""

    def __init__(self) -> None:
        self.failures: list[Failure] = []
        self.cpu_seconds: dict[str, float] = {}

    def leave_out(self, name: str, error: str) -> None:
        log.error("Left out: %s: %s", name, error)
        self.failures.append(Failure(name, error))

    @contextlib.contextmanager
    def timing(self, work: str) -> Iterator[None]:
        started = time.thread_time()
        yield
        self.cpu_seconds[work] = self.cpu_seconds.get(work, 0) + time.thread_time() - started


def _steps(texts: list[Text], events: bool, links: bool) -> tuple[str, ...]:
    if events or (
        any(text.gold.events for text in texts) and not any(text.gold.entities for text in texts)
    ):
        return ("events",)
    entities = [entity for text in texts for entity in text.gold.entities]
    if links and entities and not any(entity.links for entity in entities):
        raise WrongCall("The corpus has no links to score those of a knowledge base against.")
    return ("entities", "links") if links else ("entities",)


def _print(
    texts: list[Text], style: Style, folder: Path, record: _Record
) -> dict[str, object] | None:
    """Gives the texts their pages, and says how they were printed. Real scans have theirs."""
    if any(text.pages for text in texts):
        return None
    printer = Printer(style)
    pages.print_texts(texts, printer, style.dpi, folder, record.leave_out)
    if printer.skipped:
        log.warning("These characters were not printed: %s", " ".join(sorted(printer.skipped)))
    return asdict(style) | {"fonts": sorted(printer.fonts.used), "skipped": sorted(printer.skipped)}


def _images(
    texts: list[Text], conditions: list[Degradation], max_megapixels: float, every: bool, out: Path
) -> dict[str, bytes]:
    """Writes the damaged pages if `every`, and gives each condition's sample."""
    items = [page.item for text in texts for page in text.pages]
    samples = {}
    for condition in conditions:
        if picture := sample(items, condition, max_megapixels):
            samples[condition.condition] = picture
        if every and condition.effects:
            folder = out / "images" / folder_name(condition.condition)
            write_images(items, condition, max_megapixels, folder, made_by(condition))
    return samples
