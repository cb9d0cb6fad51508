"""The main job, on one machine: inputs in; texts, entities and a report out."""

import functools
import logging
import sys
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from foxing.api import stages
from foxing.api.intake import Inputs, Intake, Parcel, locations_of, pace_of
from foxing.api.plan import Plan, wants_entities
from foxing.api.run_folder import RunFolder, open_run_folder
from foxing.errors import WrongCall
from foxing.extract.choice import names_entity_model
from foxing.ingest.choices import Choices
from foxing.recognize.choice import AUTO, choose_engine
from foxing.report.outputs import DEFAULT_FORMATS, check_formats
from foxing.report.summary import Summary
from foxing.runtime.embedded import EmbeddedHost, usable_cores
from foxing.runtime.patience import Patience
from foxing.runtime.plugins import plugin_class
from foxing.runtime.settings import DEFAULT_TIMEOUT
from foxing.v1.item_pb2 import Item

log = logging.getLogger(__name__)

# Totals cost more as a watched folder grows, so they get no more than this share of the time.
_TOTALS_SHARE = 0.05


@dataclass(frozen=True)
class RunResult:
    #: Of the whole output folder, which may also hold earlier runs' items.
    summary: Summary
    #: Of this call's inputs.
    done: int
    failed: int
    #: Of those done, how many an earlier run had finished.
    resumed: int


def run(
    inputs: str | Path | Iterable[str | Path],
    out: str | Path,
    *,
    lang: str = "",
    truth: str | Path | None = None,
    profile: str = "strict",
    steps: str | Sequence[str] | None = None,
    reread: bool | None = None,
    articles: bool = False,
    file_groups: Sequence[str] = (),
    engine: str = AUTO,
    model: str | Path | None = None,
    device: str | None = None,
    engine_options: Mapping[str, object] | None = None,
    extractor: str | None = None,
    entity_model: str | Path | None = None,
    formats: Sequence[str] = DEFAULT_FORMATS,
    workers: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_megapixels: float | None = None,
    again: bool = False,
    watch: bool = False,
    settle: float | None = None,
    poll: float | None = None,
    rate: float | None = None,
    s3_endpoint: str = "",
    stop: threading.Event | None = None,
    progress: bool = False,
) -> RunResult:
    """Do what `foxing run` does; each keyword is the flag of the same name.

    A bad input is counted and recorded, never raised. A wrong argument raises `WrongCall`. Setting
    `stop` ends the run, or the watch, once the items in hand are finished.
    """
    out = Path(out)
    locations = locations_of(inputs)
    if any(Path(each).resolve() == out.resolve() for each in locations):
        raise WrongCall("--out must not be the input folder. A folder inside it will do.")
    sources = Inputs(
        locations,
        Path(truth) if truth else None,
        watch,
        [out],
        s3_endpoint,
        pace=pace_of(settle, poll, rate),
    )
    check_formats(formats)

    model = str(model) if model else None
    if model and not entity_model and engine in (AUTO, "default") and names_entity_model(model):
        model, entity_model = None, model
    plan = Plan(
        engine=choose_engine(engine, lang.lower(), model),
        entities=wants_entities(steps, by_default=True),
        language=lang.lower(),
        profile=profile,
        scored=truth is not None,
        choices=Choices(reread, articles, tuple(file_groups)),
    )
    if plan.engine == "tesseract" and not model:
        # Refused now, and not page by page.
        plugin_class("engine", plan.engine).check_language(plan.language)
    options = {**(engine_options or {}), **stages.given(model=model, device=device)}
    specs = [
        stages.ingest_stage(max_megapixels),
        stages.recognize_stage(plan.engine, options, max_megapixels),
    ]
    specs += [stages.ALIGN, stages.SCORE]
    if plan.entities:
        specs.append(stages.extract_stage(extractor, entity_model))
    file_count = sources.count()

    with open_run_folder(out, formats) as folder:
        intake = Intake(
            plan,
            folder.database,
            folder.scratch,
            Patience(0, stop or threading.Event()),
            fingerprints=[spec.fingerprint for spec in specs],
            again=again,
        )
        with (
            _progress_bar(file_count, shown=progress) as bar,
            EmbeddedHost(specs, workers or usable_cores(), timeout) as host,
        ):
            dispatcher = _Dispatcher(intake, host, folder, bar)
            for parcel in intake.parcels(sources):
                if parcel:
                    dispatcher.dispatch(parcel)
                else:
                    dispatcher.catch_up()
            host.drain()
        folder.prune()
        return RunResult(
            folder.write_totals(), dispatcher.done, dispatcher.failed, dispatcher.resumed
        )


def _progress_bar(total: int | None, shown: bool) -> "tqdm[None]":
    # A log file wants a line now and then, not ten a second.
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(total=total, unit=" items", disable=not shown, mininterval=interval, smoothing=0.05)


class _Dispatcher:
    """Sends each admitted item to the workers or, if it needs none, straight to the folder."""

    def __init__(
        self, intake: Intake, host: EmbeddedHost, folder: RunFolder, bar: "tqdm[None]"
    ) -> None:
        self._intake, self._host, self._folder, self._bar = intake, host, folder, bar
        self._lock = threading.Lock()
        self._totalled_items = -1
        self._next_totals = 0.0
        self.done = self.failed = self.resumed = 0

    def dispatch(self, parcel: Parcel) -> None:
        if self._bar.total:
            self._bar.total += len(parcel.applicants) - 1
        unfinished = {applicant.item.id for applicant in parcel.applicants}
        for applicant in parcel.applicants:
            item = applicant.item
            if item.name != applicant.wanted_name:
                log.warning(
                    "Another input is named %s, so this one is %s", applicant.wanted_name, item.name
                )
            if applicant.already_done:
                self.resumed += 1
                self._count(parcel, unfinished, self._folder.restore(item))
            elif item.HasField("failure"):
                self._finish(parcel, unfinished, item)
            else:
                self._host.submit(item, functools.partial(self._finish, parcel, unfinished))

    def catch_up(self) -> None:
        """While a watched feed is quiet, bring the totals and the report up to date."""
        self._host.drain()
        started = time.monotonic()
        if self.done + self.failed != self._totalled_items and started >= self._next_totals:
            self._folder.write_totals()
            self._totalled_items = self.done + self.failed
            self._next_totals = started + (time.monotonic() - started) / _TOTALS_SHARE

    def _finish(self, parcel: Parcel, unfinished: set[str], item: Item) -> None:
        self._folder.store(item)
        self._count(parcel, unfinished, item)

    def _count(self, parcel: Parcel, unfinished: set[str], item: Item) -> None:
        with self._lock:
            if item.HasField("failure"):
                self.failed += 1
            else:
                self.done += 1
            self._bar.update()
            unfinished.discard(item.id)
            if not unfinished:
                self._intake.release(parcel)
