import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options

_OUTPUT = click.Path(path_type=Path)


@click.command()
@click.argument("reference", type=options.FILE_OR_FOLDER)
@click.argument("output", type=options.FILE_OR_FOLDER)
@options.profile
@click.option(
    "--method",
    type=click.Choice(["auto", "exact", "anchored"]),
    default="auto",
    help="Anchored finds moved blocks and lost pages. Auto is exact up to a million characters.",
)
@options.as_json
@click.option(
    "--differences",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="How many lines of differences to print.",
)
@click.option("--html", type=_OUTPUT, help="Write the report, with its plots, to this file.")
@click.option("--confusions", type=_OUTPUT, help="Write the confusion model to this file.")
@click.option("--icdar", type=_OUTPUT, help="Write the @-padded alignment to this file or folder.")
def command(reference: Path, output: Path, as_json: bool, differences: int, **job: Any) -> None:
    """Align and score two files, or two folders of files with matching names."""
    from foxing.api.compare import compare
    from foxing.cli.compare_output import print_comparison, print_troubles

    comparison = compare(reference, output, **job)
    if as_json:
        click.echo(json.dumps(comparison.as_json(), indent=2, allow_nan=False))
    else:
        print_comparison(comparison, differences)
    print_troubles(comparison)
    raise SystemExit(1 if comparison.failed or not comparison.scored else 0)
