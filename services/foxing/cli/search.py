from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foxing.cli import options
from foxing.cli.terminal import visible

if TYPE_CHECKING:
    from foxing.search.hits import Hit
    from foxing.search.searcher import Results

_VARIANTS_SHOWN = 12


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@click.option("--phrase", is_flag=True, help="The words must stand in a row.")
@click.option("--exact", is_flag=True, help="Look for no misreadings.")
@click.option(
    "--min-probability",
    type=click.FloatRange(0, 1, min_open=True),
    help="How sure a variant must be. Lower finds more, and more that is wrong.  [default: 0.4]",
)
@click.option(
    "--entity",
    "entities",
    multiple=True,
    metavar="NAME|ID",
    help="Only items that mention it. Repeat it to require several.",
)
@click.option("--since", metavar="DATE", help="From this YYYY, YYYY-MM or YYYY-MM-DD.")
@click.option("--until", metavar="DATE", help="To the end of this one.")
@click.option(
    "--limit", type=click.IntRange(0), default=10, show_default=True, help="Hits to show."
)
@click.option("--offset", type=click.IntRange(0), default=0, help="Hits to pass over first.")
@click.option(
    "--synonyms",
    type=options.NEW_FILE,
    help="Instead of searching, write the expansions to this file for Solr or Elasticsearch.",
)
@click.option(
    "--log", type=options.FILE, help="With --synonyms: a query log, whose words are expanded."
)
@options.as_json
def command(
    folder: Path,
    words: tuple[str, ...],
    min_probability: float | None,
    synonyms: Path | None,
    log: Path | None,
    as_json: bool,
    **asked: Any,
) -> None:
    """Search a run in spite of its OCR errors.

    DIR is the folder of `foxing run` or `foxing export`. QUERY is plain text, and an item must hold
    all of its words. Put -- before a query that begins with a hyphen.
    """
    import msgspec

    from foxing.api.search import search_run, write_synonyms

    least: dict[str, Any] = {"min_probability": min_probability} if min_probability else {}
    if synonyms:
        rules = write_synonyms(folder, synonyms, words, log=log, **least)
        click.echo(f"Rules written to {synonyms}: {rules:,}", err=True)
        return
    if log:
        raise click.UsageError("--log goes with --synonyms, or with `foxing risk`.")
    results = search_run(folder, " ".join(words), **least, **asked)
    if as_json:
        click.echo(msgspec.json.encode(results))
        return
    for hit in results.hits:
        _print_hit(hit)
    _print_summary(results)


def _print_hit(hit: "Hit") -> None:
    facts = [hit.date] if hit.date else []
    if (count := len(hit.matches)) > 1:
        facts.append(f"{count} matches")
    if not hit.exact:
        facts.append("variant")
    if box := next((box for match in hit.matches for box in match.boxes), None):
        facts.append(f"page {box.page + 1} at {box.left},{box.top},{box.right},{box.bottom}")
    click.echo("  ".join([click.style(visible(hit.name), bold=True), *map(visible, facts)]))
    text, line, done = hit.snippet.text, "", 0
    for start, end in hit.snippet.marks:
        line += visible(text[done:start]) + click.style(f"[{visible(text[start:end])}]", fg="red")
        done = end
    click.echo(f"  {line}{visible(text[done:])}")


def _print_summary(results: "Results") -> None:
    found = f"Items found: {results.total:,}"
    if hidden := results.total - results.exact:
        found += f", of which an exact search misses {hidden:,}"
    lines = [f"{found}.", *results.notes]
    if variants := [each.variant for each in results.expansions]:
        more = ", …" if len(variants) > _VARIANTS_SHOWN else "."
        lines.append(f"Also searched for: {', '.join(variants[:_VARIANTS_SHOWN])}{more}")
    for line in lines:
        click.echo(visible(line), err=True)
