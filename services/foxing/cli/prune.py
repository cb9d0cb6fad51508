import click

from foxing.cli.cluster_options import STORES, with_settings
from foxing.runtime.settings import Settings


@click.command()
@click.option("--dry-run", is_flag=True, help="Only say how much would go.")
@with_settings(*STORES)
def command(dry_run: bool, settings: Settings) -> None:
    """Delete the cluster's blobs that nothing needs. Safe while the feed runs."""
    from foxing.api.cluster.results import prune

    pruned = prune(dry_run=dry_run, settings=settings)
    verb = "Would delete" if dry_run else "Deleted"
    click.echo(f"{verb} {pruned.blobs} blobs, {pruned.bytes / 1e6:.1f} MB.")
