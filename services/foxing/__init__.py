"""Foxing reads a library's scans, finds their entities, and says how good the text is.

Each function here does the job of the command with its name. They load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from foxing.errors import BadItem, FoxingError, TryLater, WrongCall

if TYPE_CHECKING:
    from foxing.api.cluster.results import export, failed, prune, retry, status, wait
    from foxing.api.cluster.submit import submit
    from foxing.api.compare import compare
    from foxing.api.diagnose import diagnose
    from foxing.api.engine_comparison import compare_engines
    from foxing.api.run import run
    from foxing.api.run_folder import stored_items
    from foxing.api.score import score_entities
    from foxing.api.tag import tag
    from foxing.api.text import text
    from foxing.api.train_entities import train_entities
    from foxing.runtime.settings import Settings

__version__ = "0.1.0"

__all__ = [
    "BadItem",
    "FoxingError",
    "Settings",
    "TryLater",
    "WrongCall",
    "compare",
    "compare_engines",
    "diagnose",
    "export",
    "failed",
    "prune",
    "retry",
    "run",
    "score_entities",
    "status",
    "stored_items",
    "submit",
    "tag",
    "text",
    "train_entities",
    "wait",
]

_HOMES = {
    **{
        job: f"api.{job}" for job in ("compare", "diagnose", "run", "tag", "text", "train_entities")
    },
    "compare_engines": "api.engine_comparison",
    "score_entities": "api.score",
    "stored_items": "api.run_folder",
    "Settings": "runtime.settings",
    "submit": "api.cluster.submit",
    **dict.fromkeys(
        ("export", "failed", "prune", "retry", "status", "wait"), "api.cluster.results"
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foxing' has no attribute '{name}'")
    return getattr(importlib.import_module(f"foxing.{_HOMES[name]}"), name)
