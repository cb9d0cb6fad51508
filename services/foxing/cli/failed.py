import json

import click

from foxing.cli import options
from foxing.cli.cluster_options import KAFKA, STORES, with_settings
from foxing.runtime.settings import Settings


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.any_collection
@click.option("--retry", is_flag=True, help="Send them again from the start.")
@options.as_json
@with_settings(*KAFKA, *STORES)
def command(
    names: tuple[str, ...], collection: str | None, retry: bool, as_json: bool, settings: Settings
) -> None:
    """List a cluster's failed items with their causes, or retry them."""
    from foxing.api.cluster import results
    from foxing.document.labels import cause_name

    if retry:
        sent = results.retry(collection, names, settings=settings)
        hint = " No failed item has such a name; `foxing failed` lists them."
        click.echo(f"{sent} sent again.{hint if names and not sent else ''}", err=True)
        return
    for item in results.failed(collection, settings=settings):
        if names and item.name not in names:
            continue
        row = {
            "collection": item.collection,
            "name": item.name,
            "stage": item.failure.stage,
            "cause": cause_name(item.failure.cause),
            "error": item.failure.message,
        }
        plain = "\t".join(" ".join(value.split()) for value in row.values())
        click.echo(json.dumps(row) if as_json else plain)
