"""Finds engines and extractors through entry points, and checks their options."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any, TypeVar

import msgspec

from foxing.errors import WrongCall


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a plug-in's options: declare each as a typed field with a default."""


OptionsT = TypeVar("OptionsT", bound=Options)


def plugin_names(kind: str) -> list[str]:
    """`kind` is "engine" or "extractor"."""
    return sorted(entry_points(group=f"foxing.{kind}s").names)


def plugin_class(kind: str, name: str) -> Any:
    found = entry_points(group=f"foxing.{kind}s")
    if name not in found.names:
        known = ", ".join(plugin_names(kind))
        raise WrongCall(f"There is no {kind} named '{name}'. Installed {kind}s: {known}.")
    return found[name].load()


def parse_options(shape: type[OptionsT], values: Mapping[str, object], owner: str) -> OptionsT:
    """Values may be strings, as flags and variables give them."""
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(shape.__struct_fields__) or "none"
        raise WrongCall(f"Wrong option for {owner}: {error}. Its options: {known}.") from error


def build_plugin(kind: str, name: str, values: Mapping[str, object]) -> tuple[Any, dict[str, str]]:
    """The built plug-in, and all of its options in force, as provenance records them."""
    plugin = plugin_class(kind, name)
    options = parse_options(plugin.Options, values, f"the {kind} '{name}'")
    in_force = msgspec.structs.asdict(options)
    return plugin(options), {key: str(val) for key, val in in_force.items() if val is not None}
