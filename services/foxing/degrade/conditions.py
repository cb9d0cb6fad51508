"""Conditions: the papers' own, those written out in a flag, and those in a file."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path

from foxing.degrade.effects import damages_of
from foxing.document.formats.plain import read_toml
from foxing.errors import WrongCall
from foxing.v1.degrade_pb2 import Degradation, Effect

MAX_CONDITIONS = 200

# Calibrated on Tesseract in the default style: see docs/benchmarks/studies.md.
_PAPERS = {
    "hamdi": {
        "LEV-0": "",
        "BLEED-1": "bleed:0.08",
        "BLEED-2": "bleed:0.14",
        "BLUR-1": "blur:1",
        "BLUR-2": "blur:1.32",
        "CHAR-1": "character:0.35",
        "CHAR-2": "character:0.7",
        "PHANTOM-1": "phantom:0.04",
        "PHANTOM-2": "phantom:0.12",
        "LEV-MIX": "phantom:0.04+character:0.35+bleed:0.08+blur:1",
    },
    "boros": {
        "BOROS-0": "",
        "BOROS-CHAR": "character:0.7",
        "BOROS-BLEED": "bleed:0.17",
        "BOROS-BLUR": "blur:1.12",
        "BOROS-PHANTOM": "phantom:0.12",
        "BOROS-ALL": "phantom:0.12+character:0.7+bleed:0.17+blur:1",
    },
}
_NAMED = {name: written for paper in _PAPERS.values() for name, written in paper.items()}

_NUMBER = r"\d+(?:\.\d+)?|\.\d+"
_EFFECT = re.compile(
    rf"(?P<kind>[\w-]+):(?P<first>{_NUMBER})(?:\.\.(?P<last>{_NUMBER})/(?P<count>\d{{1,3}}))?"
    r"(?P<options>(?::\w+=[^:]*)*)"
)


def conditions_named(written: str | Iterable[str], seed: int = 0) -> list[Degradation]:
    """Each is a paper, one of its conditions, effects such as `blur:1+skew:2`, or a TOML file."""
    if not 0 <= seed < 2**64:
        raise WrongCall(f"The seed is a whole number from 0 to 2^64 - 1, not {seed}.")
    parts = [written] if isinstance(written, str) else written
    names = filter(None, (name.strip() for part in parts for name in part.split(",")))
    found: dict[str, Degradation] = {}
    for condition in (condition for name in names for condition in _resolved(name)):
        condition.seed = seed
        damages_of(condition)
        if found.setdefault(folder_name(condition.condition).casefold(), condition) != condition:
            raise WrongCall(f"Two conditions are named {condition.condition}, or nearly so.")
        if len(found) > MAX_CONDITIONS:
            raise WrongCall(f"A study has at most {MAX_CONDITIONS} conditions.")
    if not found:
        raise WrongCall("A study needs a condition, such as LEV-MIX.")
    return list(found.values())


def folder_name(name: str) -> str:
    return re.sub(r"[^\w.+=-]+|^\.", "_", name)[:120]


def written_out(effects: Iterable[Effect]) -> str:
    return "+".join(
        f"{effect.kind}:{effect.strength:g}"
        + "".join(f":{key}={value}" for key, value in sorted(effect.options.items()))
        for effect in effects
    )


def _resolved(name: str) -> Iterator[Degradation]:
    if name.lower().endswith(".toml"):
        for own_name, written in _read_file(Path(name)).items():
            yield from _swept(_NAMED.get(written.upper(), written), own_name)
    elif name.lower() in _PAPERS:
        for each in _PAPERS[name.lower()]:
            yield from _resolved(each)
    elif name.upper() in _NAMED:
        yield from _swept(_NAMED[name.upper()], name.upper())
    elif ":" in name:
        yield from _swept(name)
    else:
        raise WrongCall(
            f"There is no condition named '{name}'. Give {', '.join([*_PAPERS, *_NAMED])}, "
            "a .toml file, or effects such as blur:0.8+skew:2 or blur:0.5..1.5/5."
        )


def _read_file(path: Path) -> dict[str, str]:
    table = read_toml(path)
    for name, written in table.items():
        if not name.strip() or not isinstance(written, str):
            raise WrongCall(f"{path}: write '{name}' as a line such as NAME = \"blur:0.8+skew:2\".")
    return table


def _swept(written: str, name: str = "") -> Iterator[Degradation]:
    """Every combination of the strengths. What tells them apart joins a name."""
    sweeps = [_strengths(part.strip()) for part in written.split("+") if written.strip()]
    for effects in islice(product(*sweeps), MAX_CONDITIONS + 1):
        varied = [effect for effect, sweep in zip(effects, sweeps, strict=True) if len(sweep) > 1]
        label = f"{name} {written_out(varied)}".strip() if name else written_out(effects)
        yield Degradation(condition=label, effects=effects)


def _strengths(written: str) -> list[Effect]:
    match = _EFFECT.fullmatch(written)
    if not match or int(match["count"] or 2) < 2:
        raise WrongCall(
            f"Write '{written}' as KIND:STRENGTH or, for a sweep of N strengths, "
            "KIND:FIRST..LAST/N. Options follow as :KEY=VALUE."
        )
    options = dict(pair.split("=", 1) for pair in match["options"].split(":") if pair)
    first, count = float(match["first"]), int(match["count"] or 1)
    step = (float(match["last"]) - first) / (count - 1) if match["last"] else 0
    return [
        Effect(kind=match["kind"], strength=round(first + index * step, 4), options=options)
        for index in range(count)
    ]
