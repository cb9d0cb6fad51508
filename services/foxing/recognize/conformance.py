"""Checks that an engine keeps the contract in `foxing.recognize.engine`."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

from foxing.errors import BadItem
from foxing.recognize.engine import Engine, PageImage
from foxing.v1.document_pb2 import Box, Document, Line

DRAWN_LINES = (
    "The morning boat leaves the north pier",
    "at seven and returns before the tide turns",
    "Parcels for the islands must be handed in",
    "on the evening before they are to travel",
)
#: Loose, as this tests the plumbing and not the model. Lines in the wrong order exceed it.
HIGHEST_CER = 0.25
#: CPU seconds for each second, with room for the timers' grain.
HIGHEST_LOAD = 1.3


class Sample(NamedTuple):
    page: PageImage
    text: str


class Finding(NamedTuple):
    rule: str
    #: None if the engine keeps the rule.
    fault: str | None


class Breach(Exception):
    """The engine broke a rule."""


@dataclass(frozen=True)
class Trial:
    build: Callable[[], Engine]
    engine: Engine
    sample: Sample
    document: Document

    @property
    def lines(self) -> list[Line]:
        return [line for region in self.document.regions for line in region.lines]

    def page_of(self, pixels: NDArray[np.uint8]) -> PageImage:
        return replace(self.sample.page, pixels=_read_only(pixels))


def drawn_sample(language: str = "en") -> Sample:
    image = Image.new("L", (1100, 520), 255)
    font = ImageFont.load_default(42)
    ImageDraw.Draw(image).text((140, 120), "\n".join(DRAWN_LINES), 0, font, spacing=26)
    page = PageImage(_read_only(np.asarray(image)), language=language)
    return Sample(page, "\n".join(DRAWN_LINES))


def check_engine(build: Callable[[], Engine], sample: Sample) -> Iterator[Finding]:
    """One finding for each rule. An error from the first `build` is the caller's to report."""
    engine = build()
    try:
        document = engine.read(sample.page)
        _require(isinstance(document, Document), f"read gave a {type(document).__name__}")
    except Exception as error:
        yield Finding("Gives a Document for a plain page", _describe(error))
        return
    trial = Trial(build, engine, sample, document)
    for rule, check in RULES.items():
        try:
            check(trial)
        except Exception as error:
            yield Finding(rule, _describe(error))
        else:
            yield Finding(rule, None)


def _names_itself(trial: Trial) -> None:
    for name in ("version", "model"):
        value = getattr(trial.engine, name, None)
        _require(isinstance(value, str) and value != "", f"its {name} is {value!r}")


def _reads_in_order(trial: Trial) -> None:
    wanted, got = (" ".join(text.split()) for text in (trial.sample.text, trial.document.text))
    edits = Levenshtein.distance(wanted, got)
    _require(edits <= HIGHEST_CER * len(wanted), f"{edits} edits from the sample: {got[:200]!r}")


def _spans_match_text(trial: Trial) -> None:
    text, position = trial.document.text, 0
    printed = text.split("\n")
    _require(len(printed) == len(trial.lines), "the text and the layout differ in their lines")
    for content, line in zip(printed, trial.lines, strict=True):
        span = (position, position + len(content))
        _require((line.start, line.end) == span, f"the line {content!r} should span {span}")
        for word in line.words:
            in_place = position <= word.start < word.end <= line.end
            _require(in_place, f"a word of {content!r} is empty, out of order or outside it")
            position = word.end
        position = line.end + 1


def _boxes_lie_on_ink(trial: Trial) -> None:
    pixels = trial.sample.page.pixels
    height, width = pixels.shape
    sizes = [(page.width, page.height) for page in trial.document.pages]
    _require(sizes == [(width, height)], f"its pages are {sizes}, not one of {width} x {height}")
    ink = pixels < (int(pixels.min()) + int(np.median(pixels))) / 2
    boxes: list[Box] = [line.box for line in trial.lines]
    boxes += [word.box for line in trial.lines for word in line.words if word.HasField("box")]
    inked = 0
    for box in boxes:
        inside = 0 <= box.left < box.right <= width and 0 <= box.top < box.bottom <= height
        corners = (box.left, box.top, box.right, box.bottom)
        _require(inside, f"the box {corners} is missing, empty or off the page")
        inked += bool(ink[box.top : box.bottom, box.left : box.right].any())
    _require(inked >= 0.9 * len(boxes), f"only {inked} of {len(boxes)} boxes hold any ink")


def _confidences_are_fractions(trial: Trial) -> None:
    for line in trial.lines:
        for value in (line.confidence, *(word.confidence for word in line.words)):
            _require(0 <= value <= 1, f"a confidence is {value}")


def _leaves_blank_page_empty(trial: Trial) -> None:
    text = trial.engine.read(trial.page_of(np.full((800, 600), 255, np.uint8))).text
    _require(not text, f"it read {text[:200]!r}")


def _survives_odd_pages(trial: Trial) -> None:
    for pixels in (
        np.zeros((1, 1), np.uint8),
        np.zeros((300, 300), np.uint8),
        np.full((3, 2000), 255, np.uint8),
        np.full((2000, 3), 255, np.uint8),
        np.random.default_rng(0).integers(0, 256, (200, 200), dtype=np.uint8),
    ):
        with contextlib.suppress(BadItem):
            trial.engine.read(trial.page_of(pixels))


def _repeats_itself(trial: Trial) -> None:
    same = trial.engine.read(trial.sample.page) == trial.document
    _require(same, "the page read differently after other pages")
    same = trial.build().read(trial.sample.page) == trial.document
    _require(same, "a second instance read the page differently")


def _uses_one_thread(trial: Trial) -> None:
    started, cpu_before = time.perf_counter(), time.process_time()
    trial.engine.read(trial.sample.page)
    cpu, wall = time.process_time() - cpu_before, time.perf_counter() - started
    _require(cpu <= HIGHEST_LOAD * wall + 0.05, f"it took {cpu:.2f} CPU seconds in {wall:.2f} s")


RULES: dict[str, Callable[[Trial], None]] = {
    "Names its version and model": _names_itself,
    "Reads a plain page in order": _reads_in_order,
    "Gives spans that match its text": _spans_match_text,
    "Gives boxes that lie on the ink": _boxes_lie_on_ink,
    "Gives confidences from 0 to 1": _confidences_are_fractions,
    "Finds no text on a blank page": _leaves_blank_page_empty,
    "Reads or refuses odd pages": _survives_odd_pages,
    "Gives the same result every time": _repeats_itself,
    "Uses one thread": _uses_one_thread,
}


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise Breach(fault)


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, Breach) else f"{type(error).__name__}: {error}"


def _read_only(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    pixels.flags.writeable = False
    return pixels
