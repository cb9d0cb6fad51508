"""The diagnosis as one HTML page, with no script and nothing to fetch."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from foxing.score.diagnosis.advice import Gap
from foxing.score.diagnosis.alphabet import Letter
from foxing.score.diagnosis.analysis import Diagnosis
from foxing.score.diagnosis.ngrams import BANDS, POPULAR, Spread

_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Diagnosis</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 72rem; padding: 0 1rem;
  color: #26211c; background: #fffdf9 }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d9cfc0 }
summary { cursor: pointer; padding: .3rem 0; font-weight: 600 }
table { border-collapse: collapse; margin: .5rem 0 1rem; display: block; overflow-x: auto }
th, td { padding: .15rem .7rem; text-align: left; border-bottom: 1px solid #eee7db }
td.figure, thead th.figure { text-align: right; font-variant-numeric: tabular-nums }
</style>
<h1>Diagnosis</h1>
"""


class Figure(NamedTuple):
    text: str
    #: From 0 to 1, for a heat map.
    heat: float = 0


Cell = str | int | Figure


def diagnosis_page(diagnosis: Diagnosis) -> bytes:
    sections = (_lexicon, _ngrams, _overlaps, _alphabet, _token_errors, _advice)
    return (_HEAD + "\n".join(part for each in sections for part in each(diagnosis))).encode()


def _percent(share: float | None, heat: float = 0, digits: int = 0) -> Figure:
    return Figure("–" if share is None else f"{share:.{digits}%}", heat)


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"<td>{escape(cell)}"
    text, heat = Figure(f"{cell:,}") if isinstance(cell, int) else cell
    shade = f' style="background: rgb(214 96 50 / {0.75 * heat:.2f})"' if heat else ""
    return f'<td class="figure"{shade}>{escape(text)}'


def _table(heads: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    if not (table := list(rows)):
        return "<p>None.</p>"
    head = "".join(
        f"<th{'' if isinstance(cell, str) else ' class=figure'}>{escape(name)}"
        for name, cell in zip(heads, table[0], strict=True)
    )
    body = "".join(f"<tr>{''.join(map(_cell, row))}\n" for row in table)
    return f"<table><thead><tr>{head}<tbody>{body}</table>"


def _folded(title: str, content: str, shown: bool = False) -> str:
    opening = "<details open>" if shown else "<details>"
    return f"{opening}<summary>{escape(title)}</summary>{content}</details>"


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{entry} ({count:,})" for entry, count in counts.items())


def _lexicon(diagnosis: Diagnosis) -> Iterator[str]:
    sets = diagnosis.sets.items()
    yield "<h2>Lexicon</h2>"
    yield _table(
        ("Set", "Tokens", "Letters", "Commonest words, less stop words"),
        ((name, each.tokens, each.letters, _listed(each.commonest_words)) for name, each in sets),
    )
    if any(each.commonest_lemmas for _, each in sets):
        yield _table(
            ("Set", "Commonest lemmas", "Parts of speech"),
            (
                (n, _listed(each.commonest_lemmas), _listed(each.parts_of_speech))
                for n, each in sets
            ),
        )


def _spread_table(ngrams: Mapping[int, Mapping[str, Spread]]) -> str:
    return _table(
        ("N-grams", "Different", *BANDS, "Seen once", "Popular"),
        (
            (
                f"{size}-grams, {kind}",
                each.types,
                *(Figure(f"{count:,}", count / each.types) for count in each.bands.values()),
                _percent(each.single / each.types),
                _percent(each.popular / each.types),
            )
            for size, by_class in ngrams.items()
            for kind, each in by_class.items()
            if each.types
        ),
    )


def _ngrams(diagnosis: Diagnosis) -> Iterator[str]:
    yield f"<h2>N-grams</h2><p>By how often each occurs. Popular is {POPULAR} times or more.</p>"
    yield _spread_table(diagnosis.ngrams)
    if len(diagnosis.sets) > 1:
        for name, each in diagnosis.sets.items():
            yield _folded(name, _spread_table(each.ngrams))


def _overlaps(diagnosis: Diagnosis) -> Iterator[str]:
    if diagnosis.overlaps:
        yield "<h2>Overlap</h2><p>The share of a row's entries that the column's set has.</p>"
    for kind, overlap in diagnosis.overlaps.items():
        rows: list[Sequence[Cell]] = []
        for name, shared in overlap.shared.items():
            shares = [count / (shared[name] or 1) for count in shared.values()]
            alone = overlap.alone[name], " ".join(overlap.commonest_alone[name][:8])
            rows.append([name, shared[name], *(_percent(s, s) for s in shares), *alone])
        table = _table(("Set", "Different", *overlap.shared, "Alone", "Such as"), rows)
        in_all = (
            f"<p>In every set: {overlap.in_all:,}. {escape(' '.join(overlap.commonest_in_all))}"
        )
        yield _folded(kind.capitalize(), table + in_all, shown=kind == "popular 2-grams")


def _alphabet(diagnosis: Diagnosis) -> Iterator[str]:
    letters, names = diagnosis.alphabet, list(diagnosis.sets)
    top = math.log1p(max((n for row in letters for n in row.counts.values()), default=1))
    widest = max((share for row in letters for share in row.share_of_set.values()), default=1)
    heat_maps: dict[str, Callable[[Letter, str], Figure]] = {
        "Occurrences": lambda row, name: Figure(
            f"{row.counts[name]:,}", math.log1p(row.counts[name]) / top
        ),
        "Each set's share of the letter": lambda row, name: _percent(
            row.share_of_letter[name], row.share_of_letter[name]
        ),
        "The letter's share of each set": lambda row, name: _percent(
            row.share_of_set[name], math.sqrt(row.share_of_set[name] / widest), 2
        ),
    }
    yield "<h2>Alphabet</h2>"
    if len(names) > 1:
        yield _table(
            ("Set", "Letters that nearly only it has"),
            (
                (n, " ".join(row.letter for row in letters if row.nearly_only_in == n))
                for n in names
            ),
        )
    for title, cell in heat_maps.items():
        rows: list[list[Cell]] = [
            [row.letter, *(cell(row, name) for name in names), row.total] for row in letters
        ]
        yield _folded(title, _table(("Letter", *names, "Total"), rows), title == "Occurrences")


def _token_errors(diagnosis: Diagnosis) -> Iterator[str]:
    if not diagnosis.wrong_tokens:
        return
    yield (
        f"<h2>Token errors</h2><p>Of {diagnosis.wrong_tokens:,} wrong tokens, "
        f"{diagnosis.wrong_tokens_of_right_length:,} have the right length. A wrong piece of one "
        "<i>makes sense</i> if it is commoner in the training text than the right piece, and "
        "<i>has no base</i> if it never occurs there. Only the gap to chance is evidence.</p>"
    )
    yield _table(
        ("Pieces", "Wrong", "Make sense", "By chance", "No base", "By chance"),
        (
            (
                f"{size}-grams",
                each.errors,
                *map(_percent, (each.make_sense, each.make_sense_by_chance)),
                *map(_percent, (each.no_base, each.no_base_by_chance)),
            )
            for size, each in diagnosis.token_errors.items()
        ),
    )
    for size, each in diagnosis.token_errors.items():
        heads = ("Right", "Read as", "Times", "Right in training", "Wrong in training")
        rows = (
            (row.right, row.wrong, row.times, row.right_in_training, row.wrong_in_training)
            for row in each.commonest
        )
        yield _folded(f"Commonest wrong {size}-grams", _table(heads, rows))


def _advice(diagnosis: Diagnosis) -> Iterator[str]:
    def table(head: str, gaps: list[Gap]) -> str:
        return _table(
            (head, "In training", "Misread", "Of", "As in"),
            (
                (g.text, g.in_training, g.errors, g.in_references, " ".join(g.examples))
                for g in gaps
            ),
        )

    yield "<h2>What to transcribe next</h2><p>Choose pages that are rich in these.</p>"
    yield table("Character", diagnosis.next_characters)
    if diagnosis.next_bigrams:
        yield table("Bigram", diagnosis.next_bigrams)
