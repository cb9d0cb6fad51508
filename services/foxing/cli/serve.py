import signal
import threading
from pathlib import Path
from typing import Any

import click

from foxing.cli import options
from foxing.cli.cluster_options import EVERYTHING, with_settings
from foxing.cli.signals import stop_requested_by
from foxing.runtime.logs import start_logging
from foxing.runtime.settings import Settings

_settings = with_settings(*EVERYTHING)
_direct_only = click.option(
    "--direct-only", is_flag=True, help="Answer gRPC calls only, with no broker or store."
)


def _until_signalled() -> threading.Event:
    return stop_requested_by(signal.SIGTERM, signal.SIGINT)


@click.group()
def command() -> None:
    """Run one service of a cluster. Start more of a service to scale it."""
    start_logging(as_json=True)


@command.command()
@click.option("--feed", metavar="INPUT", help="Watch this folder, s3:// prefix or IIIF URL.")
@options.collection
@options.request
@options.existing_ocr
@options.pace
@options.one_engine
@options.max_megapixels
@options.calibration
@_direct_only
@_settings
def ingest(
    settings: Settings,
    max_megapixels: float | None,
    calibration: Path | None,
    direct_only: bool,
    **feed: Any,
) -> None:
    """Decode submitted files, answer the gRPC API, and watch a feed."""
    from foxing.api.cluster.serve import serve_ingest, serve_stage
    from foxing.api.stages import ingest_stage

    spec = ingest_stage(max_megapixels, calibration)
    if direct_only:
        serve_stage(spec, settings, _until_signalled(), direct_only=True)
    else:
        serve_ingest(spec, settings, _until_signalled(), **feed)


@command.command()
@options.max_megapixels
@_direct_only
@_settings
def degrade(max_megapixels: float | None, **host: Any) -> None:
    """Render and damage the pages of a study."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.stages import degrade_stage

    serve_stage(degrade_stage(max_megapixels), stop=_until_signalled(), **host)


@command.command()
@options.one_engine
@options.engine_settings
@options.max_megapixels
@options.calibration
@click.option(
    "--as",
    "alias",
    default="",
    metavar="NAME",
    help="Serve the items submitted with this --engine, to keep two models of one engine apart.",
)
@_direct_only
@_settings
def recognize(
    engine: str,
    alias: str,
    engine_options: dict[str, str],
    model: str | None,
    device: str | None,
    max_megapixels: float | None,
    calibration: Path | None,
    **host: Any,
) -> None:
    """Read scans with one engine, from that engine's own topic."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.plan import check_variant
    from foxing.api.stages import given, recognize_stage
    from foxing.recognize.choice import choose_engine

    chosen = engine_options | given(model=model, device=device)
    engine = choose_engine(engine, model=model)
    spec = recognize_stage(engine, chosen, max_megapixels, alias, calibration)
    check_variant(spec.variant)
    serve_stage(spec, stop=_until_signalled(), **host)


@command.command()
@options.corrector_settings
@_direct_only
@_settings
def correct(
    corrector: str | None,
    corrector_model: str | None,
    corrector_options: dict[str, str],
    **host: Any,
) -> None:
    """Correct the OCR errors of items submitted with --correct."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.stages import correct_stage

    spec = correct_stage(corrector, corrector_model, corrector_options)
    serve_stage(spec, stop=_until_signalled(), **host)


@command.command()
@_direct_only
@_settings
def align(**host: Any) -> None:
    """Align texts with their references."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.stages import ALIGN

    serve_stage(ALIGN, stop=_until_signalled(), **host)


@command.command()
@options.extractor_settings
@options.kb
@options.events
@click.option(
    "--as",
    "alias",
    default="",
    metavar="NAME",
    help="Serve a topic of this name, so that a study can compare several extractors.",
)
@_direct_only
@_settings
def extract(
    extractor: str | None,
    entity_model: str | None,
    kb: Path | None,
    events: tuple[str, ...],
    alias: str,
    **host: Any,
) -> None:
    """Find entities, their links, and events."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.plan import check_variant
    from foxing.api.stages import DEFAULT_EVENTS, extract_stage

    spec = extract_stage(extractor, entity_model, kb, events or DEFAULT_EVENTS, alias)
    check_variant(alias or "default")
    serve_stage(spec, stop=_until_signalled(), **host)


@command.command()
@_direct_only
@_settings
def score(**host: Any) -> None:
    """Count the errors of aligned texts."""
    from foxing.api.cluster.serve import serve_stage
    from foxing.api.stages import SCORE

    serve_stage(SCORE, stop=_until_signalled(), **host)


@command.command()
@_settings
def results(settings: Settings) -> None:
    """Store finished and failed items in the database."""
    from foxing.api.cluster.serve import serve_results

    serve_results(settings, _until_signalled())


@command.command()
@_settings
def monitor(settings: Settings) -> None:
    """Follow throughput, failures and quality, and signal drift."""
    from foxing.api.cluster.serve import serve_monitor

    serve_monitor(settings)
