import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options


@click.command("linker")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=options.FILE)
@click.option("--kb", required=True, type=options.FILE, help="A file from `foxing kb build`.")
@click.option(
    "--out", type=click.Path(path_type=Path), help="The fitted copy.  [default: in place of --kb]"
)
@click.option(
    "--dev",
    multiple=True,
    type=options.FILE,
    help="The corpus to test on.  [default: a fifth of each]",
)
@options.lang
@click.option("--seed", type=int, default=0, show_default=True)
@options.as_json
def command(corpora: tuple[Path, ...], kb: Path, as_json: bool, **job: Any) -> None:
    """Fit a knowledge base's ranker to HIPE, CoNLL or TEI files with links."""
    from foxing.api.train_linker import train_linker

    report = train_linker(corpora, kb, **job)
    if as_json:
        click.echo(json.dumps(report))
        return
    click.echo(f"Fitted on {report['mentions']:,} mentions.")
    if report["tested_mentions"]:
        click.echo(
            f"Right on {report['tested_mentions']:,} others: {report['accuracy']:.1%}, "
            f"and unfitted {report['accuracy_unfitted']:.1%}."
        )
    click.echo(f"Use it: foxing run INPUT --out DIR --kb {job['out'] or kb}")
