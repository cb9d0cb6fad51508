import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options
from foxing.cli.terminal import print_table


@click.command()
@click.argument("gold", type=options.FILE_OR_FOLDER)
@click.argument("response", type=options.FILE_OR_FOLDER, required=False)
@click.option(
    "--detector",
    metavar="NAME",
    multiple=True,
    help="In place of RESPONSE, run this on the gold's text: whatever `run --events` takes.",
)
@click.option("--triggers", is_flag=True, help="The tags of these tables mark events.")
@click.option(
    "--edition",
    type=click.Choice([2020, 2022]),
    help="Whose rule cuts linked mentions.  [default: 2020 for that year's gold, else 2022]",
)
@click.option(
    "--relaxed", type=options.FILE, help="A table of Wikidata ids that count as the same."
)
@options.tag_column
@options.as_json
def command(
    gold: Path,
    response: Path | None,
    detector: tuple[str, ...],
    triggers: bool,
    column: int | None,
    as_json: bool,
    **job: Any,
) -> None:
    """Score entities and links, or events, against the gold.

    RESPONSE has the gold's format. For events it may also be a run's items.jsonl.
    """
    from foxing.api.score import score_entities
    from foxing.api.score_events import score_events
    from foxing.document.formats.corpus import is_event_corpus

    if not response or detector or triggers or is_event_corpus(gold, column and column - 1):
        scores = score_events(gold, response, detectors=detector, column=column)
    else:
        scores = score_entities(gold, response, column=column, **job)
    if as_json:
        click.echo(json.dumps(scores, indent=2))
    elif events := scores.get("events"):
        tasks = {task: events[task] for task in ("identification", "classification")}
        _print("Events", tasks | events["by_type"])
    else:
        _print_entities(scores)


def _print_entities(scores: dict[str, Any]) -> None:
    for regime, figures in scores["nerc"].items():
        bands = {f"noise {band}": each[regime] for band, each in scores.get("by_noise", {}).items()}
        _print(f"Entities, {regime}", {"all": figures} | figures["by_type"] | bands)
    # There is nothing to tell unless both files have links.
    if any(each["tp"] or (each["fp"] and each["fn"]) for each in scores["nel"].values()):
        _print("Links", scores["nel"])


def _print(title: str, rows: dict[str, Any]) -> None:
    def cells(name: str, each: dict[str, Any]) -> list[object]:
        rates = [f"{each[rate]:.3f}" for rate in ("precision", "recall", "f1")]
        macro = f"{each['macro']['f1']:.3f}" if "macro" in each else ""
        return [name, each["tp"], each["fp"], each["fn"], *rates, macro][: len(heads)]

    heads = [title, "TP", "FP", "FN", "P", "R", "F1"]
    heads += ["Macro F1"] if any("macro" in each for each in rows.values()) else []
    print_table(heads, (cells(name, each) for name, each in rows.items()))
