"""Which extractor runs a given model."""

import re
from pathlib import Path

from foxing.errors import WrongCall
from foxing.extract.trained.folder import DESCRIPTION


def choose_extractor(name: str | None, model: str | Path | None) -> str:
    if name:
        return name
    if (
        model
        and not Path(model).is_dir()
        and not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", str(model))
    ):
        raise WrongCall(f"There is no entity model at {model}. Give its folder, or a hub's name.")
    return "default" if not model or Path(model, DESCRIPTION).is_file() else "transformer"


def names_entity_model(model: str) -> bool:
    """An engine's model is a file. An entity model is a folder, or OWNER/NAME on the hub."""
    return Path(model).is_dir() or bool(
        re.fullmatch(r"[\w-]+/[\w-]+", model) and not Path(model).exists()
    )
