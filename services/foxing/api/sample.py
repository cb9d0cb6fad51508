"""A sample of lines to transcribe, and the collection's CER from their transcriptions."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from foxing.api.quality import PROFILE
from foxing.document.edits import distance
from foxing.document.formats.plain import read_text_file
from foxing.document.formats.rows import read_rows, whole_number
from foxing.document.formats.tables import spreadsheet
from foxing.document.places import Places
from foxing.document.profiles import profile_named
from foxing.errors import BadItem, WrongCall, refuse_newer, writing_to
from foxing.quality import sampling
from foxing.quality.estimator import Estimator
from foxing.runtime.files import write_whole

LINES, PLAN = "lines.csv", "plan.json"
#: The transcription of a line that OCR made up, out of a rule or a picture.
NOTHING = "<nothing>"
_FORMAT, _VERSION = "foxing-sample", 1
_HEADS = ("id", "page", "line", "box", "ocr", "transcription")


class _Drawn(msgspec.Struct):
    text: str
    chance: float
    expected: float


class _Plan(msgspec.Struct):
    format: str
    version: int
    margin: float
    characters: int
    expected: float
    lines: list[_Drawn]


@dataclass(frozen=True)
class Sample:
    lines: int
    lines_in_all: int


@dataclass(frozen=True)
class SampleResult:
    cer: float
    #: Half the width of the 95% interval, and that which was asked for.
    margin: float
    margin_asked: float
    lines: int


def sample_lines(
    run: str | Path, out: str | Path, *, margin: float = 0.01, seed: int = 0
) -> Sample:
    """Write the lines of a run to transcribe, for its CER within `margin` 19 times in 20."""
    from foxing.api.run_folder import stored_items

    if not 0 < margin < 1:
        raise WrongCall("--margin is a fraction, such as 0.005 for half a point.")
    if Path(out, LINES).exists():
        raise WrongCall(f"{Path(out, LINES)} may hold transcriptions. Give another --out.")
    estimator = Estimator()
    found = {}
    for item in stored_items(run):
        own = sampling.lines_of(item, estimator)
        found[item.name] = np.array(own.spans, np.int32).reshape(-1, 2), own.expected
    if not any(len(spans) for spans, _ in found.values()):
        raise WrongCall(f"{run} holds no text.")
    spans, expected = map(np.concatenate, zip(*found.values(), strict=True))
    lengths = spans[:, 1] - spans[:, 0] + 1.0
    chances = sampling.chances_for(margin, expected, lengths)
    drawn = sampling.draw(chances, seed)
    rows = list(_rows(run, {name: each[0] for name, each in found.items()}, set(drawn.tolist())))
    lines = [
        _Drawn(row[-1], float(chances[place]), float(expected[place]))
        for row, place in zip(rows, drawn, strict=True)
    ]
    plan = _Plan(_FORMAT, _VERSION, margin, int(lengths.sum()), float(expected.sum()), lines)
    with writing_to(out):
        write_whole(Path(out, PLAN), msgspec.json.encode(plan))
        numbered = ((number, *row, "") for number, row in enumerate(rows, 1))
        write_whole(Path(out, LINES), spreadsheet([_HEADS, *numbered]))
    return Sample(len(rows), len(lengths))


def _rows(
    run: str | Path, spans: dict[str, np.ndarray], drawn: set[int]
) -> Iterator[tuple[str, int, str, str]]:
    from foxing.api.run_folder import stored_items

    first = 0
    for item in stored_items(run):
        own = spans.get(item.name, np.zeros((0, 2))).tolist()
        for start, end in (span for place, span in enumerate(own, first) if place in drawn):
            text, places = item.document.text, Places(item.document)(start, end)
            box = " ".join(f"{p.box.left},{p.box.top},{p.box.right},{p.box.bottom}" for p in places)
            yield item.name, text.count("\n", 0, start) + 1, box, text[start:end]
        first += len(own)


def measure_sample(folder: str | Path, *, profile: str = PROFILE) -> SampleResult:
    """The collection's CER, once every line of a sample has its transcription."""
    rules = profile_named(profile)
    plan = _read_plan(Path(folder, PLAN))
    transcriptions = _transcriptions(Path(folder, LINES), len(plan.lines))
    surprises, growth = [], []
    for line, transcription in zip(plan.lines, transcriptions, strict=True):
        right, read = (rules.characters(rules.fold(text)) for text in (transcription, line.text))
        surprises.append(distance(right, read) - line.expected)
        growth.append(len(right) - len(line.text))
    chances = np.array([line.chance for line in plan.lines])
    cer, margin = sampling.measured(
        chances, np.array(surprises), np.array(growth), plan.expected, plan.characters
    )
    return SampleResult(cer, margin, plan.margin, len(plan.lines))


def _read_plan(path: Path) -> _Plan:
    if not path.is_file():
        raise WrongCall(f"{path.parent} is not a folder from `foxing quality sample`.")
    try:
        stored = msgspec.json.decode(read_text_file(path), type=dict[str, object])
        if isinstance(version := stored.get("version"), int):
            refuse_newer(path, version, _VERSION)
        plan = msgspec.convert(stored, _Plan)
    except msgspec.MsgspecError as error:
        raise BadItem(f"{path} is damaged: {error}") from error
    if not plan.lines or not all(0 < line.chance <= 1 for line in plan.lines):
        raise BadItem(f"{path} is damaged: its lines have no chances")
    return plan


def _transcriptions(path: Path, count: int) -> list[str]:
    rows = read_rows(path, ["id", "transcription"])
    given = {str(whole_number(row["id"])): row["transcription"] for row in rows}
    ids = [str(number) for number in range(1, count + 1)]
    if missing := [each for each in ids if not given.get(each)]:
        # Leaving out the hard lines would flatter the result.
        raise BadItem(
            f"{path}: {len(missing)} of {count} lines lack a transcription, beginning with id "
            f"{missing[0]}. Where the page has no text at all, write {NOTHING}."
        )
    return ["" if given[each] == NOTHING else _unescaped(given[each]) for each in ids]


def _unescaped(cell: str) -> str:
    """A cell that was copied from the OCR keeps the quote that stops it from being a formula."""
    return cell[1:] if cell[:2] in ("'-", "'=", "'+", "'@") else cell
