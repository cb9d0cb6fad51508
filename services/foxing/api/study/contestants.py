"""The engines and extractors that a study compares, and the stage that each is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from foxing.api import stages
from foxing.api.engine_comparison import engine_entries
from foxing.api.plan import check_variant
from foxing.errors import WrongCall
from foxing.extract.trained.folder import SHIPPED
from foxing.recognize.choice import AUTO, choose_engine
from foxing.runtime.plugins import model_fingerprint, plugin_class
from foxing.runtime.stage import StageSpec

DEFAULT = "default"


class Extractor(NamedTuple):
    label: str
    #: What it is asked for, of "entities", "links" and "events".
    steps: tuple[str, ...]
    spec: StageSpec


def engines_here(
    engines: Sequence[str], languages: Sequence[str], max_megapixels: float | None
) -> list[StageSpec]:
    entries = engine_entries(engines, {}, _hardest(languages))
    for entry in entries:
        if entry.engine == "tesseract" and "model" not in entry.options:
            for language in languages:
                plugin_class("engine", entry.engine).check_language(language)
    return [
        stages.recognize_stage(entry.engine, entry.options, max_megapixels, entry.label)
        for entry in entries
    ]


def engines_served(engines: Sequence[str], languages: Sequence[str]) -> list[StageSpec]:
    names = dict.fromkeys(choose_engine(engine, _hardest(languages)) for engine in engines)
    return [_served("recognize", name) for name in names]


def extractors_here(
    extractors: Sequence[str],
    entity_models: Sequence[str | Path],
    kb: str | Path | None,
    events: Sequence[str],
    steps: tuple[str, ...],
) -> list[Extractor]:
    found: list[tuple[str, StageSpec]] = []
    if "events" in steps:
        if extractors or entity_models or kb:
            raise WrongCall("This is a study of events, whose detectors --events names.")
        for name in events or stages.DEFAULT_EVENTS:
            spec = stages.extract_stage(events=[name], alias=str(len(found)), entities=False)
            found.append((_short(name), spec))
    else:
        for plugin, model in _entity_choices(extractors, entity_models):
            spec = stages.extract_stage(plugin, model, kb, alias=str(len(found)))
            found.append((_short(model or plugin or DEFAULT), _knowing_shipped_model(spec)))
    labels = _unique([label for label, _ in found])
    return [Extractor(label, steps, spec) for label, (_, spec) in zip(labels, found, strict=True)]


def extractors_served(names: Sequence[str], steps: tuple[str, ...]) -> list[Extractor]:
    """Each name is one given to `foxing serve extract --as`."""
    return [
        Extractor(name, steps, _served("extract", "" if name == DEFAULT else name))
        for name in dict.fromkeys(names or [DEFAULT])
    ]


def refuse_local_settings(entity_models: Sequence[str | Path], kb: object, events: object) -> None:
    if entity_models or kb or events:
        raise WrongCall(
            "A cluster's extract services have their own --entity-model, --kb and --events. Start "
            "each with `foxing serve extract --as NAME`, and give the study --extractor NAME."
        )


def _hardest(languages: Sequence[str]) -> str:
    """The language by which `auto` chooses an engine that reads them all."""
    return max(languages, key=lambda language: choose_engine(AUTO, language) != DEFAULT)


def _served(stage: str, variant: str) -> StageSpec:
    if variant:
        check_variant(variant)
    return StageSpec(stage, factory="", variant=variant)


def _entity_choices(
    extractors: Sequence[str], models: Sequence[str | Path]
) -> Iterator[tuple[str | None, str | Path | None]]:
    for name in dict.fromkeys(extractors or ([] if models else [DEFAULT])):
        yield name, None
    for model in dict.fromkeys(models):
        yield None, model


def _knowing_shipped_model(spec: StageSpec) -> StageSpec:
    """Whoever studies models may replace the shipped one without a new version."""
    if spec.settings["options"]:
        return spec
    return replace(spec, fingerprint=spec.fingerprint + model_fingerprint(SHIPPED))


def _short(name: str | Path) -> str:
    return Path(name).resolve().name if Path(name).exists() else str(name)


def _unique(labels: list[str]) -> list[str]:
    keys = [label.casefold() for label in labels]
    numbers = (keys[: index + 1].count(key) for index, key in enumerate(keys))
    return [name if n == 1 else f"{name}-{n}" for name, n in zip(labels, numbers, strict=True)]
