import json

import click

from foxing.cli import options
from foxing.cli.cluster_options import KAFKA, STORES, with_settings
from foxing.runtime.settings import Settings


@click.command()
@options.any_collection
@click.option("--wait", is_flag=True, help="First wait until no item does.")
@options.as_json
@with_settings(*KAFKA, *STORES)
def command(collection: str | None, wait: bool, as_json: bool, settings: Settings) -> None:
    """Show how far a cluster's items are, and which queues have workers."""
    from foxing.api.cluster import results

    if wait:
        results.wait(collection, settings=settings)
    status = results.status(collection, settings=settings)
    if as_json:
        collections = {name: counts._asdict() for name, counts in status.collections.items()}
        queues = {
            name: {"waiting": lag, "workers": workers} for name, lag, workers in status.queues
        }
        click.echo(json.dumps({"collections": collections, "queues": queues}, indent=2))
        return
    click.echo(f"{'Collection':<28}{'Waiting':>10}{'Done':>10}{'Failed':>10}")
    for name, counts in status.collections.items():
        click.echo(f"{name:<28}{counts.waiting:>10}{counts.done:>10}{counts.failed:>10}")
    click.echo(f"\n{'Queue':<28}{'Waiting':>10}{'Workers':>10}")
    for queue in status.queues:
        note = "  stalled: no worker" if queue.stalled else ""
        click.echo(f"{queue.name:<28}{queue.waiting:>10}{queue.workers:>10}{note}")
