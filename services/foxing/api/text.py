"""The text of any file that Foxing reads."""

from pathlib import Path
from typing import Any

from foxing.api.pages import read_file
from foxing.document.reading import ReadingText


def text(path: str | Path, *, reading: bool = False, **options: Any) -> str:
    """In reading order, a printed line a line. `reading` joins hyphenated words.

    Pages that have no text are recognized, with the options of `run`.
    """
    printed = "\n".join(page.text for page in read_file(path, **options) if page.text)
    return ReadingText(printed).text if reading else printed
