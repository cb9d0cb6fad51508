"""`foxing quality`: how good a text is, where there is no ground truth."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foxing.cli import options
from foxing.cli.terminal import percent, print_table, visible

if TYPE_CHECKING:
    from foxing.api.quality import PageQuality

_run = click.argument("run", type=options.FOLDER)


@click.group()
def command() -> None:
    """Estimate error rates, and choose what to read again or transcribe."""


@command.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE_OR_FOLDER)
@options.lang
@options.calibration
@options.as_json
def estimate(files: tuple[Path, ...], as_json: bool, **job: Any) -> None:
    """Estimate the CER of each page of FILES, from its text alone."""
    from foxing.api.quality import estimate_cer

    _print_pages([page for file in files for page in estimate_cer(file, **job)], as_json)


@command.command()
@_run
@click.option(
    "--above", type=click.FloatRange(0, 1), default=0, metavar="CER", help="Only pages above this."
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the first so many.")
@options.as_json
def worklist(run: Path, above: float, top: int | None, as_json: bool) -> None:
    """List a run's pages by what reading them again would gain."""
    from foxing.api.quality import work_list

    pages = work_list(run, above=above)[:top]
    _print_pages(pages, as_json)
    if not pages:
        click.echo(f"No page has an estimated CER above {percent(above)}.", err=True)


@command.command()
@_run
@options.out
@click.option(
    "--margin",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.01,
    show_default=True,
    help="How far off the measured CER may be, as a fraction.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def sample(run: Path, out: Path, margin: float, seed: int) -> None:
    """Pick the lines to transcribe for a run's CER within a margin."""
    from foxing.api.sample import LINES, sample_lines

    drawn = sample_lines(run, out, margin=margin, seed=seed)
    click.echo(
        f"Drew {drawn.lines:,} of {drawn.lines_in_all:,} lines. Fill in the transcriptions in "
        f"{out / LINES}, then run: foxing quality measure {out}"
    )


@command.command()
@click.argument("folder", type=options.FOLDER)
@click.option("--profile", default="historical", show_default=True, help="What counts as an error.")
@options.as_json
def measure(folder: Path, profile: str, as_json: bool) -> None:
    """Give a collection's CER from its transcribed sample."""
    from foxing.api.sample import measure_sample

    result = measure_sample(folder, profile=profile)
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(result)))
        return
    click.echo(
        f"CER {percent(result.cer)} ± {percent(result.margin)} (95%), from {result.lines:,} lines."
    )
    if result.margin > result.margin_asked:
        click.echo(
            f"That is wider than the {percent(result.margin_asked)} asked for: the text has more "
            "errors than it shows. Draw a sample with a smaller --margin."
        )


@command.command()
@click.argument("runs", nargs=-1, required=True, type=options.FOLDER)
@click.option(
    "--out", required=True, type=options.NEW_FILE, help="The calibration to write, NAME.json."
)
@options.as_json
def calibrate(runs: tuple[Path, ...], out: Path, as_json: bool) -> None:
    """Fit the estimate to your pages, from RUNS that had some references."""
    from foxing.api.quality import calibrate

    sources = calibrate(runs, out)
    if as_json:
        _print_lines(sources)
        return
    print_table(
        ("Source", "Pages", "Mean error before", "After"),
        ((s.source, s.pages, percent(s.error_before), percent(s.error_after)) for s in sources),
    )
    click.echo(f"Use it with: foxing run INPUT --out DIR --calibration {out}")


def _print_lines(records: Sequence[Any]) -> None:
    for record in records:
        click.echo(json.dumps(dataclasses.asdict(record), ensure_ascii=False).encode())


def _print_pages(pages: Sequence["PageQuality"], as_json: bool) -> None:
    if as_json:
        _print_lines(pages)
        return
    print_table(
        ("Page", "Estimated CER", "From", "To", "Gain", "Language"),
        (
            (p.name, *map(percent, (p.estimated_cer, p.low, p.high)), round(p.gain), p.language)
            for p in pages
            if p.estimated_cer is not None
        ),
    )
    for page in pages:
        if page.estimated_cer is None:
            click.echo(visible(f"{page.name}: no estimate: {page.note or 'it has no text'}"))
