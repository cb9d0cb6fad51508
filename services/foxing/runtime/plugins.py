"""Finds plug-ins through entry points, and checks their options."""

import re
from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

from foxing.document.blobs import blob_of_file
from foxing.errors import WrongCall
from foxing.runtime.logs import keep_secret
from foxing.v1.item_pb2 import Provenance

_SECRET_OPTION = re.compile(r"(^|_)(token|password|secret|key)$")


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a plug-in's options: declare each as a typed field with a default."""


OptionsT = TypeVar("OptionsT", bound=Options)


def plugin_names(kind: str) -> list[str]:
    """`kind` is "engine", "extractor", "detector", "corrector" or "degradation"."""
    return sorted(entry_points(group=f"foxing.{kind}s").names)


def plugin_class(kind: str, name: str) -> Any:
    return _entry_point(kind, name).load()


def _entry_point(kind: str, name: str) -> EntryPoint:
    found = entry_points(group=f"foxing.{kind}s")
    if name not in found.names:
        known = ", ".join(plugin_names(kind))
        raise WrongCall(f"There is no {kind} named '{name}'. Installed {kind}s: {known}.")
    return found[name]


def parse_options(shape: type[OptionsT], values: Mapping[str, object], owner: str) -> OptionsT:
    """Values may be strings, as flags and variables give them."""
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(shape.__struct_fields__) or "none"
        raise WrongCall(f"Wrong option for {owner}: {error}. Its options: {known}.") from error


def build_plugin(kind: str, name: str, values: Mapping[str, object]) -> tuple[Any, dict[str, str]]:
    """The built plug-in, and its options in force for provenance, less the secret ones."""
    plugin = plugin_class(kind, name)
    options = parse_options(plugin.Options, values, f"the {kind} '{name}'")
    in_force = {key: str(val) for key, val in asdict(options).items() if val is not None}
    keep_secret(in_force.pop(key) for key in list(in_force) if _SECRET_OPTION.search(key))
    return plugin(options), in_force


def provenance_of(name: str, plugin: Any, settings: Mapping[str, str]) -> Provenance:
    return Provenance(component=name, version=plugin.version, model=plugin.model, settings=settings)


def plugin_fingerprint(kind: str, name: str, values: Mapping[str, object]) -> str:
    """Check the name and options without building, and sum up all that results depend on."""
    entry = _entry_point(kind, name)
    parse_options(entry.load().Options, values, f"the {kind} '{name}'")
    parts = [
        f"{key}={model_fingerprint(Path(str(value))) if key == 'model' else value}"
        for key, value in sorted(values.items())
        if not _SECRET_OPTION.search(key)
    ]
    if entry.dist and entry.dist.name != "foxing":
        parts.append(entry.dist.version)
    return " ".join(parts)


def model_fingerprint(model: Path) -> str:
    """A model trained again under the same name is another model."""
    if model.is_file():
        return blob_of_file(model).digest
    files = sorted(model.iterdir()) if model.is_dir() else []
    return str([(file.name, file.stat().st_mtime_ns) for file in files] or model)
