import signal
from typing import Any

import click

from foxing.cli import options
from foxing.cli.cluster_options import KAFKA, STORES, with_settings
from foxing.cli.signals import stop_requested_by
from foxing.runtime.settings import Settings


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.collection
@options.request
@options.existing_ocr
@options.one_engine
@options.again
@options.watch
@options.pace
@click.option("--wait", is_flag=True, help="Return when nothing in the collection waits.")
@with_settings(*KAFKA, *STORES, "allowed_hosts", "max_backlog", "outage_seconds")
def command(inputs: tuple[str, ...], wait: bool, settings: Settings, **job: Any) -> None:
    """Hand scans or existing OCR to a cluster.

    INPUT is as for `run`. Submitting again sends only what is not done.
    """
    from foxing.api.cluster import results
    from foxing.api.cluster.submit import submit

    stop = stop_requested_by(signal.SIGINT, signal.SIGTERM) if job["watch"] else None
    counts = submit(inputs, settings=settings, stop=stop, **job)
    click.echo(
        f"{counts.sent} submitted, {counts.already_done} already done, {counts.failed} failed.",
        err=True,
    )
    queues = results.status(job["collection"], settings=settings).queues
    for name in sorted(counts.queues - {queue.name for queue in queues if queue.workers}):
        click.echo(f"No worker serves {name} now; its items wait for one.", err=True)
    failed = counts.failed
    if wait:
        _, done, failed = results.wait(job["collection"], settings=settings)
        click.echo(f"{done} done, {failed} failed.", err=True)
    raise SystemExit(1 if failed else 0)
