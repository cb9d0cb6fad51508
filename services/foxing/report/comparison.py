"""Engines side by side, as summary.json holds them and the terminal shows them."""

import msgspec

from foxing.document.intervals import MIN_UNITS


class Figure(msgspec.Struct, frozen=True):
    value: float
    #: Less the first engine's value. None for the first engine itself.
    difference: float | None = None
    #: The difference's 95% interval, from a paired bootstrap over pages.
    interval: tuple[float, float] | None = None


class PageDifference(msgspec.Struct, frozen=True):
    name: str
    #: Character edits, by this engine and by the first.
    edits: int
    first_edits: int


class EngineResult(msgspec.Struct, frozen=True, kw_only=True):
    """A figure that could not be measured is None."""

    engine: str
    #: Where its results lie, below the output folder.
    folder: str
    failed: int
    cer: Figure | None
    entity_survival: Figure | None
    #: For each page.
    cpu_seconds: Figure | None
    #: Pages with fewer, and with more, character edits than the first engine's.
    pages_better: int
    pages_worse: int
    furthest_apart: list[PageDifference]


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    #: Those that every engine finished. The figures are theirs.
    pages: int
    engines: list[EngineResult]

    @property
    def failed(self) -> int:
        return sum(result.failed for result in self.engines)

    def table(self) -> str:
        rows = [("Engine", "Failed", "CER %", "Entity survival %", "CPU seconds a page")]
        rows += [
            (
                result.engine,
                str(result.failed),
                _cell(result.cer, scale=100),
                _cell(result.entity_survival, scale=100),
                _cell(result.cpu_seconds, scale=1),
            )
            for result in self.engines
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines.append(f"Pages that every engine finished: {self.pages}.")
        lines.append(
            f"In brackets: the difference from {self.engines[0].engine}, and its 95% interval."
        )
        if self.pages < MIN_UNITS:
            lines.append(f"An interval needs {MIN_UNITS} pages or more.")
        return "\n".join(lines)


def _cell(figure: Figure | None, scale: float) -> str:
    if figure is None:
        return "-"
    text = f"{figure.value * scale:.2f}"
    if figure.difference is None:
        return text
    interval = ""
    if figure.interval:
        low, high = figure.interval
        interval = f", {low * scale:+.2f} to {high * scale:+.2f}"
    return f"{text} ({figure.difference * scale:+.2f}{interval})"
