"""The main job, on one machine: inputs in; texts, entities and a report out."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from foxing.api import stages
from foxing.api.dispatch import Dispatcher, progress_bar
from foxing.api.intake import Inputs, Intake, locations_of, pace_of
from foxing.api.plan import Plan, steps_named
from foxing.api.run_folder import open_run_folder
from foxing.errors import WrongCall
from foxing.extract.choice import names_entity_model
from foxing.ingest.choices import Choices
from foxing.recognize.choice import AUTO, check_language, choose_engine
from foxing.report.outputs import DEFAULT_FORMATS, check_formats
from foxing.report.summary import Summary
from foxing.runtime.embedded import EmbeddedHost, usable_cores
from foxing.runtime.patience import Patience
from foxing.runtime.settings import DEFAULT_TIMEOUT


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
    reread_above: float | None = None,
    articles: bool = False,
    file_groups: Sequence[str] = (),
    engine: str = AUTO,
    model: str | Path | None = None,
    device: str | None = None,
    engine_options: Mapping[str, object] | None = None,
    extractor: str | None = None,
    entity_model: str | Path | None = None,
    kb: str | Path | None = None,
    events: Sequence[str] = (),
    correct: bool = False,
    corrector: str | None = None,
    corrector_model: str | Path | None = None,
    corrector_options: Mapping[str, object] | None = None,
    calibration: str | Path | None = None,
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
        steps=steps_named(steps),
        language=lang.lower(),
        profile=profile,
        scored=truth is not None,
        corrected=bool(correct or corrector or corrector_model or corrector_options),
        choices=Choices(reread, articles, tuple(file_groups), reread_above=reread_above),
    )
    if "links" in plan.steps and not kb:
        raise WrongCall("Links need --kb PATH. `foxing kb build` makes a knowledge base.")
    if not model:
        check_language(plan.engine, plan.language)
    options = {**(engine_options or {}), **stages.given(model=model, device=device)}
    specs = [
        stages.ingest_stage(max_megapixels, calibration),
        stages.recognize_stage(plan.engine, options, max_megapixels, calibration=calibration),
        stages.ALIGN,
        stages.SCORE,
    ]
    if plan.corrected:
        specs.append(stages.correct_stage(corrector, corrector_model, corrector_options))
    if plan.extracts:
        detectors = events or stages.DEFAULT_EVENTS
        entities = not plan.steps or "entities" in plan.steps
        specs.append(
            stages.extract_stage(extractor, entity_model, kb, detectors, entities=entities)
        )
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
            progress_bar(file_count, shown=progress) as bar,
            EmbeddedHost(specs, workers or usable_cores(), timeout) as host,
        ):
            dispatcher = Dispatcher(intake, host, folder, bar)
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
