"""Model files: named arrays in one compressed archive, with a format version."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foxing.errors import WrongCall, refuse_newer

Arrays = Mapping[str, NDArray[Any]]

SHIPPED = Path(__file__).with_name("shipped")
#: The languages that have a shipped model.
LANGUAGES = ("de", "en", "fr")
_VERSION = 1


def packed(arrays: Arrays) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, foxing_version=_VERSION, **arrays)
    return file.getvalue()


def read_arrays(path: Path, *prefixes: str) -> Arrays:
    """Those whose names begin with one of the prefixes, or all."""
    try:
        with np.load(path) as stored:
            refuse_newer(path, int(stored["foxing_version"]), _VERSION)
            return {name: stored[name] for name in stored if name.startswith(prefixes or "")}
    except OSError as error:
        raise WrongCall(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise WrongCall(f"{path} is not a model from `foxing train corrector`.") from error
