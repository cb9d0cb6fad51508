"""The `foxing` command. Each subcommand is the `command` of the module that has its name."""

import functools
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import foxing
from foxing.cli.options import FILE
from foxing.errors import FoxingError, WrongCall
from foxing.runtime.logs import redact, start_logging

COMMANDS = (
    *("run", "text", "compare", "tag", "score", "study"),
    *("quality", "correct", "search", "risk"),
    *("diagnose", "engines", "train", "kb"),
    *("serve", "submit", "status", "export", "failed", "prune", "doctor"),
)


def _options_of(command: click.Command) -> Iterator[tuple[str, click.Option]]:
    """Each option under the key that variables and the TOML file use for it."""
    for option in command.params:
        if isinstance(option, click.Option):
            yield max(option.opts, key=len).lstrip("-").replace("-", "_"), option


def _with_subcommands(command: click.Command) -> Iterator[click.Command]:
    yield command
    for subcommand in getattr(command, "commands", {}).values():
        yield from _with_subcommands(subcommand)


def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"foxing.cli.{name}").command
    for each in _with_subcommands(command):
        for key, option in _options_of(each):
            option.envvar = f"FOXING_{key.upper()}"
            # kraken holds click at 8.2, whose flags take any value, even "false", as on.
            as_written = functools.partial(click.Parameter.resolve_envvar_value, option)
            option.resolve_envvar_value = as_written  # type: ignore[method-assign]
    return command


def _defaults(command: click.Command, values: dict[str, Any]) -> dict[str, Any]:
    defaults: dict[str, Any] = {
        name: _defaults(subcommand, values)
        for name, subcommand in getattr(command, "commands", {}).items()
    }
    for key, option in _options_of(command):
        if key in values and option.name:
            alone = option.multiple and not isinstance(values[key], list)
            defaults[option.name] = [values[key]] if alone else values[key]
    return defaults


def _read_config(path: Path) -> dict[str, Any]:
    from foxing.document.formats.plain import read_toml

    values = {key.replace("-", "_"): value for key, value in read_toml(path).items()}
    commands = [each for name in COMMANDS for each in _with_subcommands(_load(name))]
    known = {key for command in commands for key, _ in _options_of(command)}
    if unknown := sorted(values.keys() - known):
        raise WrongCall(f"{path} sets {', '.join(unknown)}, which no command has as a flag.")
    return values


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            import difflib

            for meant in difflib.get_close_matches(args[0], COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {meant!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FoxingError as error:
            click.echo(f"Error: {redact(str(error))}", err=True)
            ctx.exit(error.exit_status)


@click.group(cls=Commands, name="foxing")
@click.version_option(foxing.__version__, prog_name="foxing")
@click.option(
    "--config",
    envvar="FOXING_CONFIG",
    type=FILE,
    help="A TOML file of defaults for the commands' flags.",
)
@click.pass_context
def main(context: click.Context, config: Path | None) -> None:
    """Read a library's scans, find their entities, and say how good the text is.

    A flag such as --max-megapixels can also be given as FOXING_MAX_MEGAPIXELS, or in the TOML file
    as max_megapixels. Flags win over variables, and variables over the file.
    """
    start_logging()
    if config and (name := context.invoked_subcommand):
        context.default_map = {name: _defaults(_load(name), _read_config(config))}
