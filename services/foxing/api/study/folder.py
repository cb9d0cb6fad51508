"""A study's output folder."""

import contextlib
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from foxing.api.run_folder import sole_writer
from foxing.api.state import STUDY_MARKER
from foxing.errors import WrongCall, refuse_newer
from foxing.ingest.arrival import is_litter
from foxing.ingest.folders import STATE_FOLDER
from foxing.report.study.results import FORMAT
from foxing.runtime.files import write_whole


@contextlib.contextmanager
def open_study_folder(out: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Gives a scratch folder. A study replaces whole folders, so it takes none but its own."""
    marker, scratch = out / STUDY_MARKER, out / STATE_FOLDER / "scratch"
    for path in inputs:
        if not path.exists():
            raise WrongCall(f"There is no {path}.")
        if path.resolve().is_relative_to(out.resolve()):
            raise WrongCall(f"{path} lies in {out}, which the study writes. Give another --out.")
    if marker.is_file():
        refuse_newer(out, int(marker.read_text()), FORMAT, "give another --out")
    elif out.is_dir() and not all(is_litter(path.name) for path in out.iterdir()):
        raise WrongCall(f"{out} holds something other than a study. Give another --out.")
    with sole_writer(out):
        write_whole(marker, str(FORMAT).encode())
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
