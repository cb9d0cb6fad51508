"""Foxing reads a library's scans, finds their entities, and says how good the text is.

Each function here does the job of a command; docs/interfaces.md pairs them. They load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from foxing.errors import BadItem, FoxingError, TryLater, WrongCall

if TYPE_CHECKING:
    from foxing.api.cluster.results import export as export
    from foxing.api.cluster.results import failed as failed
    from foxing.api.cluster.results import prune as prune
    from foxing.api.cluster.results import retry as retry
    from foxing.api.cluster.results import status as status
    from foxing.api.cluster.results import wait as wait
    from foxing.api.cluster.submit import submit as submit
    from foxing.api.compare import compare as compare
    from foxing.api.correct import correct_text as correct_text
    from foxing.api.diagnose import diagnose as diagnose
    from foxing.api.doctor import doctor as doctor
    from foxing.api.engine_comparison import compare_engines as compare_engines
    from foxing.api.kb import build_kb as build_kb
    from foxing.api.kb import find_in_kb as find_in_kb
    from foxing.api.quality import calibrate as calibrate
    from foxing.api.quality import estimate_cer as estimate_cer
    from foxing.api.quality import work_list as work_list
    from foxing.api.risk import risk as risk
    from foxing.api.risk import risk_of_log as risk_of_log
    from foxing.api.run import run as run
    from foxing.api.run_folder import stored_items as stored_items
    from foxing.api.sample import measure_sample as measure_sample
    from foxing.api.sample import sample_lines as sample_lines
    from foxing.api.score import score_entities as score_entities
    from foxing.api.score_events import score_events as score_events
    from foxing.api.search import SearchIndex as SearchIndex
    from foxing.api.search import search_run as search_run
    from foxing.api.search import write_synonyms as write_synonyms
    from foxing.api.study import study as study
    from foxing.api.tag import tag as tag
    from foxing.api.text import text as text
    from foxing.api.train_corrector import train_corrector as train_corrector
    from foxing.api.train_entities import train_entities as train_entities
    from foxing.api.train_events import train_events as train_events
    from foxing.api.train_kraken import train_kraken as train_kraken
    from foxing.api.train_linker import train_linker as train_linker
    from foxing.api.train_recognizer import train_recognizer as train_recognizer
    from foxing.runtime.settings import Settings as Settings

__version__ = "0.1.0"

_HOMES = {
    "SearchIndex": "api.search",
    "Settings": "runtime.settings",
    "build_kb": "api.kb",
    "calibrate": "api.quality",
    "compare": "api.compare",
    "compare_engines": "api.engine_comparison",
    "correct_text": "api.correct",
    "diagnose": "api.diagnose",
    "doctor": "api.doctor",
    "estimate_cer": "api.quality",
    "export": "api.cluster.results",
    "failed": "api.cluster.results",
    "find_in_kb": "api.kb",
    "measure_sample": "api.sample",
    "prune": "api.cluster.results",
    "retry": "api.cluster.results",
    "risk": "api.risk",
    "risk_of_log": "api.risk",
    "run": "api.run",
    "sample_lines": "api.sample",
    "score_entities": "api.score",
    "score_events": "api.score_events",
    "search_run": "api.search",
    "status": "api.cluster.results",
    "stored_items": "api.run_folder",
    "study": "api.study",
    "submit": "api.cluster.submit",
    "tag": "api.tag",
    "text": "api.text",
    "train_corrector": "api.train_corrector",
    "train_entities": "api.train_entities",
    "train_events": "api.train_events",
    "train_kraken": "api.train_kraken",
    "train_linker": "api.train_linker",
    "train_recognizer": "api.train_recognizer",
    "wait": "api.cluster.results",
    "work_list": "api.quality",
    "write_synonyms": "api.search",
}

__all__ = ["BadItem", "FoxingError", "TryLater", "WrongCall"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foxing' has no attribute '{name}'")
    return getattr(importlib.import_module(f"foxing.{_HOMES[name]}"), name)
