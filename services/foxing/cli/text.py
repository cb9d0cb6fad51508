from pathlib import Path
from typing import Any

import click

from foxing.cli import options


@click.command()
@click.argument("file", type=options.FILE_OR_FOLDER)
@click.option("--reading", is_flag=True, help="Join hyphenated words.")
@options.lang
@options.one_engine
@options.reread
@options.file_groups
def command(file: Path, **job: Any) -> None:
    """Print a file's text in reading order, a printed line a line.

    FILE is plain text, ALTO, PAGE, hOCR, ABBYY XML, TEI, PDF, a METS package or a scan.
    """
    from foxing.api.text import text

    if found := text(file, **job):
        # As bytes, so that the result is UTF-8 whatever the locale.
        click.echo(found.encode())
