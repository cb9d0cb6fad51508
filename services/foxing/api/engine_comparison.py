"""Runs several engines on the same pages, and sets their results side by side."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from foxing.api import stages
from foxing.api.run import run
from foxing.api.run_folder import sole_writer, stored_items
from foxing.errors import WrongCall
from foxing.recognize.choice import AUTO, choose_engine
from foxing.report.comparison import Comparison
from foxing.report.outputs import write_totals
from foxing.report.pairing import Contestant, compare, measure_pages
from foxing.runtime.plugins import plugin_class, plugin_fingerprint


class EngineEntry(NamedTuple):
    #: The engine's name, with a number if it is given more than once.
    label: str
    engine: str
    options: dict[str, object]


def compare_engines(
    inputs: str | Path | Iterable[str | Path],
    out: str | Path,
    engines: Sequence[str],
    *,
    model: str | Path | None = None,
    device: str | None = None,
    engine_options: Mapping[str, object] | None = None,
    **job: Any,
) -> Comparison:
    """Each of `engines` is NAME or NAME:KEY=VALUE,KEY=VALUE. Other keywords are those of `run`.

    The first engine's results go in `out`, and each other's in a folder below out/engines.
    """
    if len(engines) < 2:
        raise WrongCall("A comparison needs two engines or more.")
    if job.get("watch"):
        raise WrongCall("--watch takes one engine. Compare engines on a folder that is complete.")
    out = Path(out)
    inputs = inputs if isinstance(inputs, str | Path) else list(inputs)
    shared = {**(engine_options or {}), **stages.given(model=model and str(model), device=device)}
    entries = engine_entries(engines, shared, job.get("lang", "").lower())

    contestants = []
    for index, entry in enumerate(entries):
        folder = f"engines/{entry.label}" if index else "."
        options = dict(entry.options)
        own_model = options.pop("model", None)
        job |= {"engine": entry.engine, "model": own_model, "engine_options": options}
        result = run(inputs, out / folder, **job)
        pages = measure_pages(stored_items(out / folder))
        contestants.append(Contestant(entry.label, folder, result.failed, pages))
    comparison = compare(contestants)
    with sole_writer(out):
        write_totals(stored_items(out), out, comparison)
    return comparison


def engine_entries(
    specs: Sequence[str], shared: dict[str, object], language: str
) -> list[EngineEntry]:
    """All are checked before any runs, so that a slip in the last wastes no hours."""
    parsed = [_parse(spec, language) for spec in specs]
    names = [name for name, _ in parsed]
    takers = {key: _takers(key, value, names) for key, value in shared.items()}
    entries: list[EngineEntry] = []
    for index, (name, own) in enumerate(parsed):
        options = {key: value for key, value in shared.items() if name in takers[key]} | own
        plugin_fingerprint("engine", name, options)
        if any((entry.engine, entry.options) == (name, options) for entry in entries):
            raise WrongCall(f"The engine '{name}' is given twice with the same options.")
        number = names[: index + 1].count(name)
        entries.append(EngineEntry(name if number == 1 else f"{name}-{number}", name, options))
    return entries


def _parse(spec: str, language: str) -> tuple[str, dict[str, object]]:
    name, _, written = spec.partition(":")
    pairs = [pair.partition("=") for pair in re.split(r",(?=\w+=)", written) if pair]
    if not all(equals for _, equals, _ in pairs):
        raise WrongCall(f"Write an engine's own options as {name}:KEY=VALUE,KEY=VALUE.")
    options = {key: value for key, _, value in pairs}
    return choose_engine(name, language, options.get("model")), dict(options)


def _takers(key: str, value: object, names: Sequence[str]) -> set[str]:
    """A model goes to the engine that its suffix names. Other options go to all that have them."""
    if key == "model" and (owner := choose_engine(AUTO, model=str(value))) in names:
        return {owner}
    takers = {n for n in names if key in plugin_class("engine", n).Options.__struct_fields__}
    if not takers:
        raise WrongCall(f"None of these engines has an option named '{key}'.")
    return takers
