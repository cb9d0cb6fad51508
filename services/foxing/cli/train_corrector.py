import dataclasses
import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options


@click.command("corrector")
@click.argument("inputs", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", required=True, type=options.NEW_FILE, help="The model to write, NAME.npz.")
@options.lang
@click.option(
    "--truth", type=click.Path(path_type=Path), help="Transcriptions of some pages, by name."
)
@click.option("--words", type=options.FILE, help="A text file of right words, such as local names.")
@options.as_json
def command(inputs: tuple[Path, ...], out: Path, as_json: bool, **job: Any) -> None:
    """Adapt the corrector to your collection's words and OCR errors.

    INPUTS hold its OCR, in any format. No transcription is needed, but each one helps.
    """
    from foxing.api.train_corrector import train_corrector

    report = train_corrector(inputs, out, **job)
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(report), ensure_ascii=False))
        return
    click.echo(
        f"Learnt from {report.pages} pages in '{report.language}', "
        f"{report.transcribed_pages} of them transcribed."
    )
    if report.held_back_pages:
        click.echo(
            f"Character errors on {report.held_back_pages} held-back pages: "
            f"{report.errors_as_read} as read, {report.errors_shipped} after the shipped "
            f"corrector, {report.errors_trained} after this one."
        )
    else:
        click.echo("It was not measured, which takes five transcribed pages.")
    click.echo(f"Correct with it: foxing correct FILE --corrector-model {report.model}")
