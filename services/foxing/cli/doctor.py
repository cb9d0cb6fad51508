import json

import click

from foxing.cli import options
from foxing.cli.cluster_options import KAFKA, STORES, with_settings
from foxing.runtime.settings import Settings


@click.command()
@click.option("--servers", is_flag=True, help="Ask the servers, even at their default addresses.")
@options.as_json
@with_settings(*KAFKA, *STORES)
def command(servers: bool, as_json: bool, settings: Settings) -> None:
    """Say what is installed, what is missing, and whether the servers answer."""
    from foxing.api.doctor import doctor

    checks = []
    for check in doctor(servers=servers, settings=settings):
        checks.append(check)
        if not as_json:
            click.echo(f"{check.state:<8}{check.subject:<17}{check.detail}")
    if as_json:
        click.echo(json.dumps([check._asdict() for check in checks], indent=2))
    raise SystemExit(1 if any(check.state == "failed" for check in checks) else 0)
