"""What `foxing compare` prints for people."""

from collections.abc import Iterator
from itertools import chain, islice

import click

from foxing.api.compare import Comparison
from foxing.cli.terminal import percent, print_table, visible
from foxing.document.alignments import Kind, stretches
from foxing.document.breakdown import errors_by_class, most_errors
from foxing.document.scores import edit_count, error_rate, rates, reference_length
from foxing.v1.item_pb2 import Flag, Item
from foxing.v1.score_pb2 import METHOD_ANCHORED, Scores

_ROWS = 10
_CONTEXT, _LONGEST, _LINE = 30, 60, 100


def print_comparison(comparison: Comparison, differences: int) -> None:
    if not (scored := comparison.scored):
        return
    total = comparison.scores
    _print_totals(comparison)
    print_table(
        ("Ignoring", "CER", "WER"),
        (
            (name, percent(error_rate(each.characters)), percent(error_rate(each.words)))
            for name, each in sorted(total.transformed.items())
        ),
    )
    scored.sort(key=lambda item: -edit_count(item.scores.characters))
    if len(scored) > 1:
        heads = (f"Most errors, of {len(scored):,} items", "Edits", "CER", "WER")
        print_table(heads, map(_item_row, scored[:_ROWS]))
    _print_breakdown(total)
    lines = chain.from_iterable(_differences(item, named=len(scored) > 1) for item in scored)
    if shown := list(islice(lines, differences)):
        click.secho(f"Differences: {_marked('reference', 'output')}", bold=True)
        click.echo("\n".join(shown))


def print_troubles(comparison: Comparison) -> None:
    for item in comparison.items:
        troubles = [*item.document.warnings, *item.reference.warnings]
        if Flag.FLAG_NO_REFERENCE in item.flags:
            troubles.append("no reference with text, so it is not scored")
        if item.HasField("failure"):
            troubles.append(f"failed: {item.failure.message}")
        for trouble in troubles:
            click.echo(visible(f"{item.name}: {trouble}"), err=True)


def _print_totals(comparison: Comparison) -> None:
    total, found = comparison.scores, comparison.rates
    anchored = total.method == METHOD_ANCHORED
    rows: list[tuple[object, ...]] = []
    for name, unit in (("CER", "characters"), ("WER", "words")):
        counts, interval = getattr(total, unit), comparison.interval(unit)
        rows.append(
            (
                f"Anchored {name}" if anchored else name,
                percent(found[name.lower()]),
                " to ".join(map(percent, interval or ())),
                edit_count(counts),
                reference_length(counts),
            )
        )
    others = {"bag_of_words_error": "Bag-of-words error", "normalized_cer": "Normalised CER"}
    if not anchored:
        others = {
            "recognition_cer": "CER from recognition",
            "order_cer": "CER from reading order",
            "flexible_accuracy": "Flexible character accuracy",
        } | others
    if total.transformed:
        others |= {"word_accuracy": "Word accuracy", "hunt_wer": "Hunt's WER"}
        others |= {name: name.upper() for name in ("mer", "cip", "cil")}
    rows += [(label, percent(found[name]), "", "", "") for name, label in others.items()]
    print_table((f"Profile: {total.profile}", "Rate", "95% interval", "Edits", "Of"), rows)
    if anchored:
        click.echo(
            f"Left unaligned, and out of these figures: {total.unaligned_reference:,} characters "
            f"of the reference and {total.unaligned_output:,} of the output. "
            f"Blocks out of order: {total.moves:,}.\n"
        )


def _item_row(item: Item) -> tuple[object, ...]:
    found = rates(item.scores)
    edits = edit_count(item.scores.characters)
    return item.name, edits, percent(found["cer"]), percent(found["wer"])


def _print_breakdown(total: Scores) -> None:
    for head, rows in (
        ("Class", [row for row in errors_by_class(total.by_character) if row.errors]),
        ("Word", most_errors(total.by_word, _ROWS)),
    ):
        print_table(
            (head, "Misread", "Of", "Rate"),
            ((row.name, row.errors, row.occurrences, percent(row.rate)) for row in rows),
        )
    print_table(
        ("Confusion", "Times"),
        ((f'"{c.reference}" as "{c.output}"', c.count) for c in total.confusions[:_ROWS]),
    )


def _differences(item: Item, named: bool) -> Iterator[str]:
    """Lines of differences, each with some of the text around them."""
    prefix = click.style(f"{visible(item.name)}: ", dim=True) if named else ""
    line, before = "", ""
    for kind, reference, output in stretches(item.alignment):
        if kind is not Kind.SAME:
            line += before + _marked(reference, output)
            before = ""
            continue
        if line and len(reference) <= _CONTEXT and len(click.unstyle(line)) < _LINE:
            line += visible(reference)
            continue
        if line:
            yield prefix + line + visible(reference[:_CONTEXT])
        line, before = "", visible(reference[-_CONTEXT:])
    if line:
        yield prefix + line


def _marked(reference: str, output: str) -> str:
    """The brackets keep it readable without colour."""
    lost = click.style(f"[-{_shortened(reference)}-]", fg="red") if reference else ""
    return lost + (click.style(f"{{+{_shortened(output)}+}}", fg="green") if output else "")


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST:
        return visible(text)
    return f"{visible(text[:_CONTEXT])}… {len(text):,} characters"
