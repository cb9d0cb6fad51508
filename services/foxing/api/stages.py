"""The stages that Foxing has, and how each is built."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from foxing.extract.choice import choose_extractor
from foxing.runtime.plugins import model_fingerprint, plugin_fingerprint
from foxing.runtime.stage import StageSpec

DEFAULT_EVENTS = ("epidemic",)
ALIGN = StageSpec("align", "foxing.align.stage:AlignStage")
SCORE = StageSpec("score", "foxing.score.stage:ScoreStage")


def ingest_stage(
    max_megapixels: float | None = None, calibration: str | Path | None = None
) -> StageSpec:
    return StageSpec(
        "ingest",
        "foxing.ingest.stage:IngestStage",
        given(max_megapixels=max_megapixels, calibration=calibration and str(calibration)),
        fingerprint=model_fingerprint(Path(calibration)) if calibration else "",
        reads=("source.blob", "truth.blob", "facsimile.blob"),
    )


def degrade_stage(max_megapixels: float | None = None) -> StageSpec:
    return StageSpec(
        "degrade",
        "foxing.degrade.stage:DegradeStage",
        given(max_megapixels=max_megapixels),
        reads=("scan.image",),
    )


def recognize_stage(
    engine: str,
    options: Mapping[str, object],
    max_megapixels: float | None = None,
    alias: str = "",
    calibration: str | Path | None = None,
) -> StageSpec:
    return StageSpec(
        "recognize",
        "foxing.recognize.stage:RecognizeStage",
        given(
            engine=engine,
            options=dict(options),
            max_megapixels=max_megapixels,
            calibration=calibration and str(calibration),
        ),
        variant=alias or engine,
        fingerprint=plugin_fingerprint("engine", engine, options),
        reads=("scan.image",),
    )


def correct_stage(
    corrector: str | None = None,
    model: str | Path | None = None,
    options: Mapping[str, object] | None = None,
) -> StageSpec:
    corrector = corrector or "default"
    options = {**(options or {}), **given(model=model and str(model))}
    return StageSpec(
        "correct",
        "foxing.correct.stage:CorrectStage",
        {"corrector": corrector, "options": options},
        fingerprint="correct " + plugin_fingerprint("corrector", corrector, options),
    )


def extract_stage(
    extractor: str | None = None,
    model: str | Path | None = None,
    kb: str | Path | None = None,
    events: Sequence[str] = (),
    alias: str = "",
    entities: bool = True,
) -> StageSpec:
    extractor = choose_extractor(extractor, model)
    options = given(model=str(model) if model else None)
    parts = [plugin_fingerprint("extractor", extractor, options)]
    if kb:
        from foxing.extract.linking.knowledge import KnowledgeBase

        parts.append(KnowledgeBase(Path(kb)).fingerprint)
    if events:
        from foxing.extract.events.finder import fingerprint

        parts.append(fingerprint(events))
    return StageSpec(
        "extract",
        "foxing.extract.stage:ExtractStage",
        {"extractor": extractor if entities else None, "options": options}
        | given(kb=kb and str(kb), events=tuple(events)),
        variant=alias,
        fingerprint=" ".join(filter(None, parts)),
    )


def given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
