from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foxing.cli import options
from foxing.cli.terminal import percent, print_table

if TYPE_CHECKING:
    from foxing.score.diagnosis.analysis import Diagnosis

_ROWS = 10


@click.command()
@click.argument(
    "training", metavar="TRAINING...", nargs=-1, required=True, type=options.FILE_OR_FOLDER
)
@click.option(
    "--truth", type=options.FILE_OR_FOLDER, help="The references of pages that the model has read."
)
@click.option("--output", type=options.FILE_OR_FOLDER, help="What the model made of those pages.")
@click.option(
    "--run",
    type=options.FILE_OR_FOLDER,
    help="Instead of those two, the folder of a run with --truth.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="A folder for diagnosis.html and diagnosis.json."
)
@click.option(
    "--spacy",
    multiple=True,
    metavar="[SET=]PIPELINE",
    help="A spaCy pipeline, for lemmas, parts of speech and stop words.",
)
@options.as_json
def command(training: tuple[Path, ...], spacy: tuple[str, ...], as_json: bool, **job: Any) -> None:
    """Say why a model errs, and what to transcribe next.

    TRAINING is the model's training text: a file or a folder for each set or language.
    """
    from foxing.api.diagnose import diagnose, diagnosis_json

    pipelines = {name: pipeline for name, _, pipeline in (each.rpartition("=") for each in spacy)}
    diagnosis = diagnose(training, spacy=pipelines, **job)
    if as_json:
        click.echo(diagnosis_json(diagnosis), nl=False)
    else:
        _print(diagnosis)
    if job["out"]:
        click.echo(f"Report: {job['out'] / 'diagnosis.html'}", err=True)


def _print(diagnosis: "Diagnosis") -> None:
    print_table(
        ("Training set", "Tokens", "Letters", "Bigrams", "Popular", "Nearly its own letters"),
        (
            (
                *(name, each.tokens, each.letters),
                *(each.ngrams[2]["all"].types, each.ngrams[2]["all"].popular),
                "".join(row.letter for row in diagnosis.alphabet if row.nearly_only_in == name),
            )
            for name, each in diagnosis.sets.items()
        ),
    )
    print_table(
        ("Wrong pieces", "Count", "Make sense", "By chance", "No base", "By chance"),
        (
            (
                *(f"{size}-grams", each.errors),
                *map(percent, (each.make_sense, each.make_sense_by_chance)),
                *map(percent, (each.no_base, each.no_base_by_chance)),
            )
            for size, each in diagnosis.token_errors.items()
            if each.errors
        ),
    )
    if not diagnosis.next_characters and not diagnosis.next_bigrams:
        click.echo("Nothing that the model misreads is rare in its training text.")
    for kind, gaps in (
        ("characters", diagnosis.next_characters),
        ("bigrams", diagnosis.next_bigrams),
    ):
        print_table(
            (f"Transcribe next: {kind}", "In training", "Misread", "Of", "As in"),
            (
                (gap.text, gap.in_training, gap.errors, gap.in_references, " ".join(gap.examples))
                for gap in gaps[:_ROWS]
            ),
        )
