"""The `foxing` command. Each subcommand is the `command` of the module that has its name."""

import importlib
from typing import Any

import click

import foxing
from foxing.errors import FoxingError

COMMANDS = ("run", "text", "compare", "diagnose", "engines", "train")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"foxing.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FoxingError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)


@click.group(cls=Commands)
@click.version_option(foxing.__version__)
def main() -> None:
    """Read a library's scans, find their entities, and say how good the text is."""
