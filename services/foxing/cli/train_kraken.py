from pathlib import Path
from typing import Any

import click

from foxing.cli import options
from foxing.cli.training import print_report, training_options


@click.command("kraken")
@click.option("--base", required=True, type=options.FILE, help="The kraken model to start from.")
@click.option(
    "--out", required=True, type=options.NEW_FILE, help="The model to write, NAME.safetensors."
)
@training_options
def command(folders: tuple[Path, ...], out: Path, as_json: bool, **job: Any) -> None:
    """Fine-tune a kraken model on your type.

    FOLDERS hold scans beside their ALTO or PAGE files, or line images beside NAME.gt.txt.
    """
    from foxing.api.train_kraken import train_kraken

    print_report(train_kraken(folders, out, **job), as_json)
