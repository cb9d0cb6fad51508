from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foxing.cli import options
from foxing.cli.terminal import percent, print_table

if TYPE_CHECKING:
    from foxing.search.exposure import LogRisk
    from foxing.search.risk import Risk

_QUERIES_SHOWN = 20
_VARIANTS_SHOWN = 3
_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".gz")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("terms", metavar="[TERM]...", nargs=-1)
@click.option(
    "--log",
    type=options.FILE,
    help="Instead of terms, a query a line, or a table with the columns query and count.",
)
@options.as_json
def command(folder: Path, terms: tuple[str, ...], log: Path | None, as_json: bool) -> None:
    """Say which terms an exact search is likely to miss.

    DIR is the folder of `foxing run` or `foxing export`.
    """
    if bool(terms) == bool(log):
        raise click.UsageError("Give either terms or --log.")
    if files := [term for term in terms if term.lower().endswith(_LOG_SUFFIXES)]:
        raise click.UsageError(
            f"{files[0]} looks like a file. For its queries, write --log {files[0]}."
        )
    import msgspec

    from foxing.api.risk import risk, risk_of_log

    found = risk_of_log(folder, log) if log else risk(folder, terms)
    if as_json:
        click.echo(msgspec.json.encode({"terms": found} if isinstance(found, list) else found))
    elif isinstance(found, list):
        _print_terms(found)
    else:
        _print_log(found)


def _print_terms(risks: Sequence["Risk"]) -> None:
    print_table(
        ("Term", "Chance of a miss", "Chiron's indicator", "Items", "Hidden", "Misread as"),
        (
            (
                *(each.term, percent(each.probability), f"{each.indicator:.3f}"),
                *(each.items, f"{each.hidden_items:,.1f}"),
                ", ".join(found.variant for found in each.variants[:_VARIANTS_SHOWN]),
            )
            for each in risks
        ),
    )


def _print_log(log: "LogRisk") -> None:
    groups = {"All": log.all, "With an entity": log.entities, "Without": log.others}
    print_table(
        ("Queries", "Different", "Exposed", "Searches", "Exposed"),
        (
            (
                *(name, each.queries, percent(each.share_of_queries)),
                *(each.searches, percent(each.share_of_searches)),
            )
            for name, each in groups.items()
            if each
        ),
    )
    _print_terms(log.queries[:_QUERIES_SHOWN])
    if not log.entities:
        click.echo("This run has no entities, so queries for them are not shown apart.", err=True)
    if log.skipped:
        click.echo(f"Searches skipped, as too long or without a word: {log.skipped:,}", err=True)
