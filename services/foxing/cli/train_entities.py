from pathlib import Path
from typing import Any

import click

_corpus = click.Path(exists=True, dir_okay=False, path_type=Path)
_count = click.IntRange(1)


@click.command("entities")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=_corpus)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder.")
@click.option(
    "--dev", multiple=True, type=_corpus, help="The corpus to stop by.  [default: a tenth of each]"
)
@click.option(
    "--system",
    metavar="NAME",
    help="encoder, crf, blstm-crf, blstm-cnn or blstm-cnn-crf.  [default: encoder]",
)
@click.option(
    "--encoder", metavar="NAME", help="A Hugging Face encoder.  [default: multilingual DistilBERT]"
)
@click.option(
    "--layers",
    type=click.IntRange(0),
    help="Keep only the encoder's lowest so many; 0 is quickest.",
)
@click.option("--frozen", is_flag=True, help="Leave the encoder as it is, which is far quicker.")
@click.option("--vocabulary", type=_count, help="The most pieces to keep.  [default: 60000]")
@click.option("--shrink", is_flag=True, help="Make an encoder of a few layers quicker to run.")
@click.option(
    "--noise", metavar="FILE", help="Train with OCR errors: 'generic', or a run's confusions.json."
)
@click.option("--epochs", type=_count, help="[default: 10]")
@click.option("--plain-epochs", type=_count, help="Further epochs without noise.  [default: 0]")
@click.option(
    "--minutes", type=click.FloatRange(0, min_open=True), help="Finish within about this time."
)
@click.option(
    "--patience", type=_count, help="Stop after so many epochs without gain.  [default: 3]"
)
@click.option("--seed", type=int, help="[default: 0]")
def command(corpora: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Train an entity model on CoNLL, HIPE or TEI files."""
    from foxing.api.stages import given
    from foxing.api.train_entities import train_entities

    f1 = train_entities(corpora, out, **given(**options))
    click.echo(f"Strict F1 on the development set: {f1:.3f}")
    click.echo(f"Use it: foxing run INPUT --out DIR --entity-model {out}")
