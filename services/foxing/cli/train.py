"""`foxing train`: users' own models."""

from pathlib import Path
from typing import Any

import click

from foxing.cli import (
    options,
    train_corrector,
    train_entities,
    train_events,
    train_kraken,
    train_linker,
)
from foxing.cli.training import print_report, training_options


@click.group()
def command() -> None:
    """Train a model on your own material."""


@command.command()
@training_options
@click.option("--out", required=True, type=options.NEW_FILE, help="The model to write, NAME.onnx.")
@click.option(
    "--base",
    type=options.FILE,
    help="A model of your own to start from, instead of the shipped one.",
)
def recognizer(folders: tuple[Path, ...], out: Path, as_json: bool, **job: Any) -> None:
    """Adapt the default engine to your type.

    FOLDERS hold scans beside their ALTO or PAGE files, or line images beside NAME.gt.txt.
    """
    from foxing.api.train_recognizer import train_recognizer

    print_report(train_recognizer(folders, out, **job), as_json)


command.add_command(train_corrector.command)
command.add_command(train_entities.command)
command.add_command(train_events.command)
command.add_command(train_kraken.command)
command.add_command(train_linker.command)
