import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foxing.cli import options
from foxing.cli.signals import stop_requested_by

if TYPE_CHECKING:
    from foxing.report.summary import Summary

_INTERRUPTED = 128 + signal.SIGINT


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.out
@options.request
@options.existing_ocr
@click.option(
    "--engine",
    "engines",
    multiple=True,
    default=["auto"],
    show_default=True,
    metavar="NAME",
    help="Give several to compare them.",
)
@options.engine_settings
@options.extractor_settings
@options.kb
@options.events
@options.corrector_settings
@options.calibration
@options.more_formats
@options.workers
@options.max_megapixels
@options.again
@options.watch
@options.pace
@click.option("--s3-endpoint", default="", metavar="URL", help="An S3 store other than Amazon's.")
@click.pass_context
def command(
    context: click.Context,
    /,
    inputs: tuple[str, ...],
    out: Path,
    engines: tuple[str, ...],
    formats: list[str],
    **job: Any,
) -> None:
    """Read scans or existing OCR, and write texts, ALTO and a report.

    INPUT is a file, a folder, an s3:// prefix or a IIIF URL. Running again resumes.
    """
    from foxing.api.run import run
    from foxing.report.outputs import DEFAULT_FORMATS

    job |= {"formats": [*DEFAULT_FORMATS, *formats], "progress": True}
    if job["watch"]:
        job["stop"] = stop_requested_by(signal.SIGINT, signal.SIGTERM)
    try:
        if len(engines) > 1:
            context.exit(_compare(inputs, out, engines, job))
        result = run(inputs, out, engine=engines[0], **job)
    except KeyboardInterrupt:
        click.echo("Stopped. The same command resumes.", err=True)
        context.exit(_INTERRUPTED)
    resumed = f" ({result.resumed} by an earlier run)" if result.resumed else ""
    click.echo(f"{result.done} done{resumed}, {result.failed} failed.", err=True)
    if job["truth"] and result.summary.cer is None:
        click.echo(f"No reference in {job['truth']} has an input's name and text.", err=True)
    describe_totals(result.summary, out)
    context.exit(1 if result.failed else 0)


def describe_totals(summary: "Summary", out: Path) -> None:
    if summary.cer is not None and summary.wer is not None:
        click.echo(f"CER {summary.cer:.2%}, WER {summary.wer:.2%}.", err=True)
    click.echo(f"Report: {out / 'report.html'}", err=True)


def _compare(inputs: tuple[str, ...], out: Path, engines: tuple[str, ...], job: Any) -> int:
    from foxing.api.engine_comparison import compare_engines

    comparison = compare_engines(inputs, out, engines, **job)
    click.echo(comparison.table())
    click.echo(f"Report: {out / 'report.html'}", err=True)
    return 1 if comparison.failed else 0
