"""Aligns and scores two files, or two folders of files with matching names."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foxing.align.aligner import align
from foxing.api.pages import read_file
from foxing.document import scores
from foxing.document.breakdown import ErrorRate, errors_by_class, most_errors
from foxing.document.confusions import ConfusionModel
from foxing.document.formats import NO_TEXT, has_no_text
from foxing.document.intervals import MIN_UNITS, intervals, stretch_units
from foxing.document.profiles import DEFAULT_PROFILE, profile_named
from foxing.errors import BadItem, WrongCall, writing_to
from foxing.ingest.arrival import name_of, printable
from foxing.ingest.pairs import Pair, pairs_in
from foxing.runtime.files import write_whole
from foxing.score.scorer import score
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Cause, Failure, Flag, Item
from foxing.v1.score_pb2 import METHOD_ANCHORED, METHOD_EXACT, METHOD_UNSPECIFIED, Scores

METHODS = {"auto": METHOD_UNSPECIFIED, "exact": METHOD_EXACT, "anchored": METHOD_ANCHORED}
_MOST_ROWS = 100


@dataclass(frozen=True)
class Comparison:
    #: One for each pair, with its alignment and scores, its failure, or a flag for no reference.
    items: list[Item]
    #: The sum of their counts.
    scores: Scores

    @property
    def scored(self) -> list[Item]:
        return [item for item in self.items if item.HasField("scores")]

    @property
    def failed(self) -> list[Item]:
        return [item for item in self.items if item.HasField("failure")]

    @property
    def cer(self) -> float | None:
        return self.rates["cer"]

    @property
    def wer(self) -> float | None:
        return self.rates["wer"]

    @property
    def rates(self) -> dict[str, float | None]:
        """Every rate by name, as a fraction, or None where it is undefined."""
        rates = scores.rates(self.scores)
        return rates if self.scored else dict.fromkeys(rates)

    def interval(self, unit: str = "characters") -> tuple[float, float] | None:
        """The 95% interval of the CER or, for "words", the WER: over items if there are enough."""
        scored = self.scored
        if len(scored) < MIN_UNITS and unit == "characters":
            return intervals([each for item in scored for each in stretch_units(item.alignment)])
        counts = (getattr(item.scores, unit) for item in scored)
        return intervals([(scores.edit_count(c), scores.reference_length(c)) for c in counts])

    def confusion_model(self) -> ConfusionModel:
        model = ConfusionModel()
        for item in self.scored:
            model.add(item.alignment, item.scores)
        return model

    def as_json(self) -> dict[str, Any]:
        total = self.scores
        return {
            **self.rates,
            **_counts(total),
            "cer_interval": self.interval(),
            "wer_interval": self.interval("words"),
            "transforms": {
                name: scores.edit_rates(each.characters, each.words)
                | {
                    "character_edits": scores.edit_count(each.characters),
                    "word_edits": scores.edit_count(each.words),
                }
                for name, each in sorted(total.transformed.items())
            },
            "errors_by_class": _rows(errors_by_class(total.by_character)),
            "errors_by_character": _rows(most_errors(total.by_character)),
            "errors_by_word": _rows(most_errors(total.by_word, _MOST_ROWS)),
            "confusions": [
                {"reference": each.reference, "output": each.output, "count": each.count}
                for each in total.confusions[:_MOST_ROWS]
            ],
            "items": list(map(_item_json, self.items)),
        }


def compare(
    reference: str | Path,
    output: str | Path,
    *,
    profile: str = DEFAULT_PROFILE,
    method: str = "auto",
    html: str | Path | None = None,
    confusions: str | Path | None = None,
    icdar: str | Path | None = None,
) -> Comparison:
    """Do what `foxing compare` does; each keyword is the flag of the same name.

    A bad file in a folder is a failed item. Of two files, a bad one raises `BadItem`.
    """
    reference, output = Path(reference), Path(output)
    for target in map(Path, filter(None, (html, confusions, icdar))):
        if target.resolve() in (reference.resolve(), output.resolve()):
            raise WrongCall(f"{target} is one of the inputs, and would be overwritten.")
    items = list(compared_items(reference, output, profile, method))
    parts = [item.scores for item in items if item.HasField("scores")]
    comparison = Comparison(items, parts[0] if len(parts) == 1 else scores.total(parts))
    with writing_to(" or ".join(str(each) for each in (html, confusions, icdar) if each)):
        if html:
            from foxing.report.html import write_standalone

            write_standalone(items, Path(html))
        if confusions:
            write_whole(Path(confusions), comparison.confusion_model().to_json())
        if icdar:
            from foxing.document.formats.icdar import write_icdar

            for item in comparison.scored:
                path = Path(icdar, f"{item.name}.txt") if reference.is_dir() else Path(icdar)
                write_whole(path, write_icdar(item))
    return comparison


def compared_items(
    reference: Path, output: Path, profile: str, method: str = "auto"
) -> Iterator[Item]:
    profile_named(profile)
    if method not in METHODS:
        raise WrongCall(f"There is no method named '{method}'. Methods: {', '.join(METHODS)}.")
    for path in (reference, output):
        if not path.exists():
            raise WrongCall(f"There is no {path}.")
    if reference.is_dir() != output.is_dir():
        raise WrongCall("Give two files or two folders, not one of each.")
    if not reference.is_dir():
        item = _compare(Pair(name_of(Path(output.name)), reference, output), profile, method)
        if not item.HasField("scores"):
            raise BadItem(f"{printable(reference)} has a layout but no text, so it is no reference")
        yield item
        return
    for pair in pairs_in(reference, output):
        try:
            yield _compare(pair, profile, method)
        except BadItem as error:
            failure = Failure(stage="ingest", cause=Cause.CAUSE_BAD_INPUT, message=str(error))
            yield Item(name=pair.name, failure=failure)


def _compare(pair: Pair, profile: str, method: str) -> Item:
    if pair.output is None:
        raise BadItem("there is a reference, but no output of this name")
    item = Item(name=pair.name, document=_read(pair.output))
    item.source.file_name = printable(pair.output.name)
    reference = _read(pair.reference) if pair.reference else None
    if reference is None or has_no_text(reference):
        item.flags.append(Flag.FLAG_NO_REFERENCE)
        return item
    item.reference.CopyFrom(reference)
    item.alignment.CopyFrom(align(reference.text, item.document.text, profile, METHODS[method]))
    item.scores.CopyFrom(score(item.alignment))
    return item


def _read(path: Path) -> Document:
    """Without its layout, which no score needs and which would fill memory in a large folder."""
    pages = read_file(path)
    text = "\n".join(page.text for page in pages if page.text)
    warnings = [each for page in pages for each in page.warnings if each != NO_TEXT or not text]
    return Document(text=text, warnings=warnings)


def _counts(total: Scores) -> dict[str, object]:
    counts: dict[str, object] = {
        "profile": total.profile,
        "method": "anchored" if total.method == METHOD_ANCHORED else "exact",
    }
    for unit, edits in (("character", total.characters), ("word", total.words)):
        counts |= {
            f"{unit}_edits": scores.edit_count(edits),
            f"reference_{unit}s": scores.reference_length(edits),
            f"output_{unit}s": scores.output_length(edits),
            f"{unit}_hits": edits.hits,
            f"{unit}_substitutions": edits.substitutions,
            f"{unit}_deletions": edits.deletions,
            f"{unit}_insertions": edits.insertions,
        }
    return counts | {
        "hamming_distance": total.hamming_distance if total.HasField("hamming_distance") else None,
        "order_edits": total.order_edits,
        "unaligned_reference": total.unaligned_reference,
        "unaligned_output": total.unaligned_output,
        "moves": total.moves,
    }


def _rows(rows: list[ErrorRate]) -> list[dict[str, object]]:
    return [row._asdict() | {"rate": row.rate} for row in rows]


def _item_json(item: Item) -> dict[str, object]:
    if item.HasField("failure"):
        return {"name": item.name, "status": "failed", "error": item.failure.message}
    if not item.HasField("scores"):
        return {"name": item.name, "status": "no_reference"}
    warnings = [*item.document.warnings, *item.reference.warnings]
    figures = {**scores.rates(item.scores), **_counts(item.scores), "warnings": warnings}
    return {"name": item.name, "status": "done", **figures}
