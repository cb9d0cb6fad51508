"""The stages that Foxing has, and how each is built."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foxing.extract.choice import choose_extractor
from foxing.runtime.plugins import plugin_fingerprint
from foxing.runtime.stage import StageSpec

ALIGN = StageSpec("align", "foxing.align.stage:AlignStage")
SCORE = StageSpec("score", "foxing.score.stage:ScoreStage")


def ingest_stage(max_megapixels: float | None = None) -> StageSpec:
    return StageSpec(
        "ingest",
        "foxing.ingest.stage:IngestStage",
        given(max_megapixels=max_megapixels),
        reads=("source.blob", "truth.blob", "facsimile.blob"),
    )


def recognize_stage(
    engine: str, options: Mapping[str, object], max_megapixels: float | None = None, alias: str = ""
) -> StageSpec:
    return StageSpec(
        "recognize",
        "foxing.recognize.stage:RecognizeStage",
        given(engine=engine, options=dict(options), max_megapixels=max_megapixels),
        variant=alias or engine,
        fingerprint=plugin_fingerprint("engine", engine, options),
        reads=("scan.image",),
    )


def extract_stage(extractor: str | None = None, model: str | Path | None = None) -> StageSpec:
    extractor = choose_extractor(extractor, model)
    options = given(model=str(model) if model else None)
    return StageSpec(
        "extract",
        "foxing.extract.stage:ExtractStage",
        {"extractor": extractor, "options": options},
        fingerprint=plugin_fingerprint("extractor", extractor, options),
    )


def given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
