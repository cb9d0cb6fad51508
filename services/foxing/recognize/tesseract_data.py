"""Finds Tesseract's data for a language."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from foxing.document.languages import codes_in, in_three_letters
from foxing.errors import WrongCall

# Tesseract names all its other data by ISO 639-3 code.
_OWN_NAMES = {"ku": "kmr", "nb": "nor", "nn": "nor", "tl": "fil", "zh": "chi_sim"}
SUFFIX = ".traineddata"
SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
)


class LanguageData(NamedTuple):
    folder: Path
    #: One name, or several joined by "+".
    names: str


def data_for_language(language: str) -> LanguageData:
    """`language` is a code such as "ru" or "pt-br", or several joined by "+" or ","."""
    codes = codes_in(language) or ["en"]
    return _installed("+".join(_OWN_NAMES.get(code) or in_three_letters(code) for code in codes))


def data_for_model(model: str) -> LanguageData:
    """`model` is a .traineddata file, or Tesseract's own names such as "deu+Fraktur"."""
    if not model.endswith(SUFFIX):
        return _installed(model)
    path = Path(model)
    if not path.is_file():
        raise WrongCall(f"There is no Tesseract model at {model}.")
    return LanguageData(path.parent, path.stem)


def installed_names() -> list[str]:
    return sorted({path.stem for folder in _folders() for path in folder.glob(f"*{SUFFIX}")})


def _installed(names: str) -> LanguageData:
    wanted = set(names.split("+"))
    missing = wanted
    for folder in _folders():
        lacking = wanted - {path.stem for path in folder.glob(f"*{SUFFIX}")}
        if not lacking:
            return LanguageData(folder, names)
        missing = min(missing, lacking, key=len)
    packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in sorted(missing))
    raise WrongCall(
        f"Tesseract has no data for '{'+'.join(sorted(missing))}'. On Debian or Ubuntu, run: "
        f"sudo apt-get install {packages}. Elsewhere, set TESSDATA_PREFIX to the data's folder."
    )


def _folders() -> list[Path]:
    if chosen := os.environ.get("TESSDATA_PREFIX"):
        return [Path(chosen)]
    return [Path(sys.prefix, "share", "tessdata"), *map(Path, SYSTEM_FOLDERS)]
