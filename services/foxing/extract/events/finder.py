"""Runs the detectors that `--events` names, and traces what they find to the page."""

import re
from collections.abc import Sequence
from pathlib import Path

from foxing.document.events import Arguments
from foxing.document.reading import ReadingText
from foxing.errors import WrongCall
from foxing.extract.events import folder, pack
from foxing.extract.events.detector import Detector, Part
from foxing.extract.events.text import text_of
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Argument, Document

_KIND = "detector"
_OPTION = re.compile(r",(\w+)=")


class EventFinder:
    def __init__(self, names: Sequence[str]) -> None:
        self._detectors: list[Detector] = [
            plugins.build_plugin(_KIND, *_chosen(name))[0] for name in dict.fromkeys(names)
        ]
        self.version = ", ".join(dict.fromkeys(each.version for each in self._detectors))
        self.model = ", ".join(each.model for each in self._detectors)

    def __call__(self, document: Document) -> None:
        reading, argument = ReadingText(document.text), Arguments(document)

        def traced(part: Part) -> Argument:
            if not 0 <= part.start <= part.end <= len(reading.text):
                raise ValueError(f"{part} lies outside the text")
            if part.start == part.end:
                return Argument(role=part.role, value=part.value)
            return argument(part.role, *reading.printed_span(part.start, part.end), part.value)

        text = text_of(document, reading)
        for detector in self._detectors:
            for kind, parts, confidence in detector.find(text):
                document.events.add(type=kind, arguments=map(traced, parts), confidence=confidence)


def fingerprint(names: Sequence[str]) -> str:
    """Check the names and their packs without building, and sum up what results depend on."""
    sums = []
    for name, options in map(_chosen, names):
        sums += [name, plugins.plugin_fingerprint(_KIND, name, options)]
        if name in ("pack", "daniel"):
            sums.append(pack.Pack(options.get("model", pack.DEFAULT)).checked_digest())
        elif name == "trained":
            folder.read_description(Path(options["model"]))
    return " ".join(sums)


def _chosen(given: str) -> tuple[str, dict[str, str]]:
    """The plug-in and its options, from NAME or PATH, followed by any `,KEY=VALUE`."""
    name, *pairs = _OPTION.split(given)
    options = dict(zip(pairs[::2], pairs[1::2], strict=True))
    if name in (installed := plugins.plugin_names(_KIND)):
        return name, options
    if pack.find_pack(name):
        return "pack", options | {"model": name}
    if Path(name, folder.DESCRIPTION).is_file():
        return "trained", options | {"model": name}
    known = ", ".join([*pack.shipped_packs(), *sorted(set(installed) - {"pack", "trained"})])
    raise WrongCall(
        f"--events takes a detector's name ({known}), a pack's folder, or a model from "
        f"`foxing train events`. '{name}' is none of these."
    )
