import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options
from foxing.cli.terminal import print_table

_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("gold", type=_file)
@click.argument("response", type=_file)
@click.option(
    "--edition",
    type=click.Choice([2020, 2022]),
    help="Whose rule cuts linked mentions.  [default: 2020 for that year's gold, else 2022]",
)
@click.option("--relaxed", type=_file, help="A table of Wikidata ids that count as the same.")
@options.tag_column
@options.as_json
def command(gold: Path, response: Path, as_json: bool, **job: Any) -> None:
    """Score a CoNLL or HIPE file's entities and links against the gold."""
    from foxing.api.score import score_entities

    scores = score_entities(gold, response, **job)
    if as_json:
        click.echo(json.dumps(scores, indent=2))
        return
    for regime, figures in scores["nerc"].items():
        bands = {f"noise {band}": each[regime] for band, each in scores.get("by_noise", {}).items()}
        _print(f"Entities, {regime}", {"all": figures} | figures["by_type"] | bands)
    _print("Links", {name: each for name, each in scores["nel"].items() if each["tp"] + each["fp"]})


def _print(title: str, rows: dict[str, Any]) -> None:
    def cells(name: str, each: dict[str, Any]) -> list[object]:
        rates = [f"{each[rate]:.3f}" for rate in ("precision", "recall", "f1")]
        macro = f"{each['macro']['f1']:.3f}" if "macro" in each else ""
        return [name, each["tp"], each["fp"], each["fn"], *rates, macro]

    heads = [title, "TP", "FP", "FN", "P", "R", "F1", "Macro F1"]
    print_table(heads, (cells(name, each) for name, each in rows.items()))
