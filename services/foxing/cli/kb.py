"""`foxing kb`: knowledge bases to link entities to."""

import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options
from foxing.cli.terminal import print_table


@click.group()
def command() -> None:
    """Build a knowledge base to link entities to."""


@command.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=options.FILE)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The file to write.")
@click.option(
    "--languages",
    default="en,fr,de",
    show_default=True,
    metavar="LIST",
    help="Those of the names to take from Wikidata. The first gives the labels.",
)
@click.option(
    "--min-sitelinks",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="Leave out Wikidata items with fewer pages in Wikimedia's projects.",
)
@click.option(
    "--confusions", type=options.FILE, help="A run's confusions.json.  [default: a generic one]"
)
@options.as_json
def build(sources: tuple[Path, ...], out: Path, languages: str, as_json: bool, **job: Any) -> None:
    """Make one file of dumps, authority lists and linked corpora.

    A SOURCE is a Wikidata JSON dump, a Wikipedia XML dump, a list in CSV, TSV or JSON Lines with
    an id and a label for each entry, or a HIPE, CoNLL or TEI file with links.
    """
    from foxing.api.kb import build_kb

    summary = build_kb(sources, out, languages=languages.replace(",", " ").split(), **job)
    if as_json:
        click.echo(json.dumps(summary))
    else:
        click.echo(f"{summary['entries']:,} entries under {summary['names']:,} names.")
        click.echo(f"Use it: foxing run INPUT --out DIR --kb {out}")


@command.command()
@click.argument("kb", type=options.FILE)
@click.argument("name")
@click.option("--type", "kind", default="", metavar="TYPE", help="PER, LOC or ORG.")
@click.option("--date", default="", metavar="YEAR", help="When the name was printed.")
@options.lang
def find(kb: Path, name: str, **job: Any) -> None:
    """Show what a name would be linked to."""
    from foxing.api.kb import find_in_kb

    links = find_in_kb(kb, name, **job)
    print_table(
        ["Entry", "Chance"],
        [(f"{each.id} {each.label}", f"{each.confidence:.1%}") for each in links],
    )
