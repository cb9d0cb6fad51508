"""The study from end to end: its pages, its experiment, its export and its report."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from foxing.api.plan import Plan, steps_named
from foxing.api.study import contestants
from foxing.api.study.experiment import Experiment
from foxing.api.study.folder import open_study_folder
from foxing.api.study.hosts import Cluster, Host, ThisMachine
from foxing.api.study.images import DamagedPages
from foxing.api.study.material import Material, Source
from foxing.api.study.record import Record
from foxing.degrade.conditions import conditions_named, written_out
from foxing.degrade.render.pages import Style
from foxing.document.tags import common_type
from foxing.errors import WrongCall
from foxing.recognize.choice import AUTO
from foxing.report.study.figures import tolerances
from foxing.report.study.files import write_study
from foxing.report.study.results import Condition, Study
from foxing.runtime.embedded import usable_cores
from foxing.runtime.settings import DEFAULT_TIMEOUT, Settings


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
    out, record = Path(out), Record()
    damage, asked = conditions_named(conditions, seed), steps_named(steps)
    source = Source(
        corpus=Path(corpus),
        truth=Path(truth) if truth else None,
        tag_column=column and column - 1,
        language=Plan(engine=AUTO, language=lang.lower(), profile=profile).language,
        limit=limit,
        events=bool(events) or "events" in asked,
        links=bool(kb) or "links" in asked,
    )
    if not engines or (limit is not None and limit < 1):
        raise WrongCall("A study needs an engine, and --limit is at least 1.")

    with open_study_folder(out, filter(None, [source.corpus, source.truth])) as scratch:
        material = Material(source, out, scratch, record)
        if cluster:
            contestants.refuse_local_settings(entity_models, kb, events)
            readers = contestants.engines_served(engines, material.languages)
            taggers = contestants.extractors_served(extractors, material.steps)
        else:
            readers = contestants.engines_here(engines, material.languages, max_megapixels)
            taggers = contestants.extractors_here(
                extractors, entity_models, kb, events, material.steps
            )
        material.make_pages(style or Style(), out / "pages")
        host: Host = (
            Cluster(cluster, out, scratch, again)
            if cluster
            else ThisMachine(out, workers or usable_cores(), timeout, again)
        )
        experiment = Experiment(
            material=material,
            conditions=damage,
            engines=readers,
            extractors=taggers,
            types={common_type(kind) for kind in types},
            host=host,
            record=record,
            progress=progress,
        )
        with contextlib.closing(host):
            experiment.recognize(profile, max_megapixels)
            clean, rows = experiment.extract(export_to=out / "noisy")
        pages = DamagedPages(list(material.page_items()), max_megapixels)
        with record.timing("images"):
            samples = {condition.condition: pages.sample(condition) for condition in damage}
            for condition in damage:
                pages.update(out / "images", condition, wanted=images)
        result = Study(
            corpus=source.corpus.resolve().name,
            languages=list(filter(None, material.languages)),
            texts=len(material.texts),
            tokens=sum(len(text.tokens) for text in material.texts),
            pages=sum(len(text.pages) for text in material.texts),
            annotated=material.annotated,
            profile=profile,
            seed=seed,
            style=material.style,
            conditions=[Condition(each.condition, written_out(each.effects)) for each in damage],
            clean=clean,
            rows=rows,
            loss=loss / 100,
            tolerances=tolerances(rows, loss / 100),
            failures=record.failures,
            makers=list(record.makers),
            cpu_seconds=dict(record.cpu_seconds),
        )
        write_study(result, samples, out)
    return result
