from pathlib import Path

import click

from foxing.cli import options
from foxing.cli.cluster_options import STORES, with_settings
from foxing.cli.run import describe_totals
from foxing.runtime.settings import Settings


@click.command()
@options.out
@options.collection
@options.more_formats
@with_settings(*STORES)
def command(out: Path, collection: str, formats: list[str], settings: Settings) -> None:
    """Write a collection's finished items as the folder that `run` writes."""
    from foxing.api.cluster.results import export
    from foxing.report.outputs import DEFAULT_FORMATS

    summary = export(out, collection, formats=[*DEFAULT_FORMATS, *formats], settings=settings)
    click.echo(f"{summary.done} done, {summary.failed} failed.", err=True)
    describe_totals(summary, out)
    raise SystemExit(1 if summary.failed else 0)
