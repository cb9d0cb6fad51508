"""Lists the installed engines, and checks one against the contract."""

import importlib.util
import inspect
from collections.abc import Iterator, Mapping
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import msgspec

from foxing.document.formats import read_document
from foxing.document.images import ASSUMED_DPI, decode_page
from foxing.errors import BadItem, WrongCall, install_command
from foxing.recognize.conformance import Finding, Sample, check_engine, drawn_sample
from foxing.recognize.engine import PageImage
from foxing.runtime.plugins import build_plugin


class EngineOption(msgspec.Struct, frozen=True):
    name: str
    required: bool
    default: str | None


class EngineListing(msgspec.Struct, frozen=True):
    name: str
    #: The distribution that supplies it.
    package: str
    description: str
    options: list[EngineOption]
    #: Why it cannot run here, as far as can be told without building it.
    obstacle: str | None


def list_engines() -> list[EngineListing]:
    found = entry_points(group="foxing.engines")
    return [_listing(found[name]) for name in sorted(found.names)]


def check(
    name: str,
    options: Mapping[str, object] | None = None,
    *,
    lang: str = "en",
    page: Path | None = None,
    truth: Path | None = None,
) -> Iterator[Finding]:
    """Run the conformance suite, on a drawn English page or on `page` with its text in `truth`."""
    if (page is None) != (truth is None):
        raise WrongCall("--page and --truth go together.")
    sample = _own_sample(page, truth, lang) if page and truth else drawn_sample(lang)
    return check_engine(lambda: build_plugin("engine", name, options or {})[0], sample)


def _listing(entry: EntryPoint) -> EngineListing:
    package = f"{entry.dist.name} {entry.dist.version}" if entry.dist else ""
    try:
        engine = entry.load()
        fields = msgspec.structs.fields(engine.Options)
    except Exception as error:  # One broken plug-in must not hide the others.
        return EngineListing(entry.name, package, "", [], f"it does not load: {error!r}")
    options = [
        EngineOption(
            field.name,
            field.required,
            None if field.default in (None, msgspec.NODEFAULT) else str(field.default),
        )
        for field in fields
    ]
    obstacles = (
        f"it needs the '{extra}' extra. {install_command(extra)}"
        for module, extra in getattr(engine, "extras", {}).items()
        if not importlib.util.find_spec(module)
    )
    description = (inspect.getdoc(engine) or "").partition("\n")[0]
    return EngineListing(entry.name, package, description, options, next(obstacles, None))


def _own_sample(page: Path, truth: Path, language: str) -> Sample:
    try:
        with page.open("rb") as image, truth.open("rb") as reference:
            decoded = decode_page(image)
            text = read_document(reference, truth.name).text
    except (BadItem, OSError) as error:
        raise WrongCall(f"The sample cannot be read: {error}") from error
    return Sample(PageImage(decoded.pixels, decoded.dpi or ASSUMED_DPI, language), text)
