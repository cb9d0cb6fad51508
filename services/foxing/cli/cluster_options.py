"""The cluster's settings as flags, gathered into one `settings` argument."""

import functools
import typing
from collections.abc import Callable
from typing import Any

import click

from foxing.runtime.logs import keep_secret
from foxing.runtime.settings import Settings

KAFKA = ("kafka", "topic_prefix", "partitions", "replication", "retention_days")
STORES = ("database", "blobs", "s3_endpoint")
EVERYTHING = ("",)


def with_settings(*prefixes: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Offer the settings whose names begin with one of these."""
    hints = typing.get_type_hints(Settings, include_extras=True)
    names = [name for name in Settings.__struct_fields__ if name.startswith(prefixes)]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            settings = Settings.parse({name: arguments.pop(name) for name in names})
            keep_secret(settings.secrets())
            return command(settings=settings, **arguments)

        for name in reversed(names):
            kind, meta = typing.get_args(hints[name])
            default = getattr(Settings(), name)
            click.option(
                f"--{name.replace('_', '-')}",
                type=click.Choice(typing.get_args(kind)) if typing.get_args(kind) else kind,
                default=default,
                show_default=default != "",
                help=meta.description,
            )(gather)
        return gather

    return decorate
