from pathlib import Path
from typing import Any

import click

from foxing.cli import options


@click.command()
@click.argument("corpus", type=options.FILE)
@click.option(
    "--model",
    "--entity-model",
    "model",
    metavar="NAME",
    help="A folder from `foxing train entities`, or a Hugging Face token classifier.",
)
@options.extractor
@options.kb
@click.option("--gold-mentions", is_flag=True, help="Keep the file's own mentions, and link those.")
@options.lang
@options.tag_column
def command(corpus: Path, **job: Any) -> None:
    """Print a CoNLL, HIPE or TEI file back with predicted entities and links."""
    from foxing.api.tag import tag

    # As bytes, so that the encoding and the line ends are the file's own.
    click.echo(tag(corpus, **job).encode(), nl=False)
