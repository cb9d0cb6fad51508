"""Where an output folder keeps its records, and whose they are."""

from pathlib import Path

from foxing.errors import WrongCall
from foxing.ingest.folders import STATE_FOLDER

RECORDS = Path(STATE_FOLDER, "results.sqlite")
STUDY_MARKER = Path(STATE_FOLDER, "study-format")


def records_of_run(folder: str | Path) -> Path:
    if Path(folder, STUDY_MARKER).exists():
        raise WrongCall(f"{folder} holds a study. Give the --out of `foxing run` or `export`.")
    if not Path(folder, RECORDS).is_file():
        raise WrongCall(
            f"{folder} is not the output folder of a run. Give the --out of `foxing run` "
            "or `export`."
        )
    return Path(folder, RECORDS).absolute()


def refuse_study(out: Path) -> None:
    """A run would replace its report."""
    if (out / STUDY_MARKER).exists():
        raise WrongCall(f"{out} holds a study. Give another --out.")
