from pathlib import Path
from typing import Any

import click

from foxing.cli import train_entities

_corpus = click.Path(exists=True, path_type=Path)
_OWN_OPTIONS = ("corpora", "dev", "system")


@click.command(
    "events",
    params=[each for each in train_entities.command.params if each.name not in _OWN_OPTIONS],
)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=_corpus)
@click.option(
    "--dev", multiple=True, type=_corpus, help="The corpus to stop by.  [default: a tenth of each]"
)
@click.option("--system", metavar="NAME", help="encoder or cnn.  [default: encoder]")
@click.option(
    "--vectors",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The CNN's first word vectors, in word2vec's or GloVe's text format.  [default: random]",
)
def command(corpora: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Train a detector of events on ACE, Histo, LitBank, DAnIEL or CoNLL files or folders."""
    from foxing.api.stages import given
    from foxing.api.train_events import train_events

    f1 = train_events(corpora, out, **given(**options))
    click.echo(f"Strict F1 on the development set: {f1:.3f}")
    click.echo(f"Use it: foxing run INPUT --out DIR --events {out}")
