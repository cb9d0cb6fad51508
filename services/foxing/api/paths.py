"""Arguments that take one path or several."""

from collections.abc import Iterable
from pathlib import Path

Paths = str | Path | Iterable[str | Path]


def paths_of(paths: Paths) -> list[Path]:
    """One that is named twice counts once."""
    return [*dict.fromkeys(map(Path, [paths] if isinstance(paths, str | Path) else paths))]
