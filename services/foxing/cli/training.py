"""What the commands that train a reader of lines share."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from foxing.cli.options import together

if TYPE_CHECKING:
    from foxing.api.train_recognizer import TrainingReport

training_options = together(
    click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path)),
    click.option(
        "--steps",
        type=click.IntRange(min=1),
        default=400,
        show_default=True,
        help="Each step learns from a few lines.",
    ),
    click.option(
        "--hold-back",
        type=click.FloatRange(0, 0.5, min_open=True),
        default=0.1,
        show_default=True,
        help="The share of the folders, or else of the pages, to measure on and not train on.",
    ),
    click.option("--seed", type=int, default=0, show_default=True),
    click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
)


def print_report(report: "TrainingReport", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(report), ensure_ascii=False))
        return
    click.echo(
        f"Trained on {report.training_lines} lines. Held back {report.held_back_lines} lines, "
        f"from {len(report.held_back)} of the {report.held_back_unit}.\n"
        f"CER on those: {report.cer_before:.2%} before, {report.cer_after:.2%} after."
    )
    if report.new_characters:
        click.echo(f"New characters: {' '.join(report.new_characters)}")
    if report.cer_after < report.cer_before:
        click.echo(f"Read with it: foxing run INPUT --out DIR --model {report.model}")
    else:
        click.echo(f"{report.model} is no better than its base. More pages may help.")
