"""Writes a study as JSON, as CSV and as a page."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from foxing.document.formats.tables import spreadsheet
from foxing.report.study.page import study_page
from foxing.report.study.results import Row, Study
from foxing.runtime.files import write_whole

_INTERVALS = ("cer", "delta")
_FIELDS = [name for name in Row.__struct_fields__ if not name.endswith("_interval")]


def write_study(study: Study, samples: Mapping[str, bytes | None], out: Path) -> None:
    """`samples` are a PNG for each condition, by its name."""
    heads = [*_FIELDS, *(f"{name}_{end}" for name in _INTERVALS for end in ("low", "high"))]
    write_whole(out / "study.csv", spreadsheet([heads, *map(_cells, study.clean + study.rows)]))
    write_whole(out / "report.html", study_page(study, samples).encode())
    write_whole(out / "study.json", msgspec.json.format(msgspec.json.encode(study)) + b"\n")


def _cells(row: Row) -> list[object]:
    bounds = (getattr(row, f"{name}_interval") or (None, None) for name in _INTERVALS)
    return [*(getattr(row, name) for name in _FIELDS), *(end for pair in bounds for end in pair)]
