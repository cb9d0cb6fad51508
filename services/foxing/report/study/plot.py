"""F1 against CER, as SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from foxing.report.study.results import Row
from foxing.report.study.tables import points

# Okabe and Ito's, which people of every colour vision can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_LEFT, _TOP, _WIDTH, _HEIGHT = 48, 14, 520, 300
_LEGEND_STEP = 20
_CER_TICKS = (0, 0.005, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 2, 5)


def f1_against_cer(series: Mapping[str, Sequence[Row]]) -> str:
    """CER is on a square-root scale, since most conditions lie at a few percent."""
    lines = {
        name: sorted(
            (r.cer, r.f1, r.condition) for r in rows if r.cer is not None and r.f1 is not None
        )
        for name, rows in series.items()
    }
    every = [point for line in lines.values() for point in line]
    widest = 1.05 * max([0.02, *(cer for cer, _, _ in every)])
    lowest = min([9, *(math.floor(10 * f1) for _, f1, _ in every)])
    highest = max([lowest + 1, *(math.ceil(10 * f1) for _, f1, _ in every)])

    def x(cer: float) -> float:
        return round(_LEFT + _WIDTH * math.sqrt(cer / widest), 1)

    def y(f1: float) -> float:
        return round(_TOP + _HEIGHT * (highest - 10 * f1) / (highest - lowest), 1)

    def parts() -> Iterator[str]:
        bottom = _TOP + _HEIGHT
        for tenth in range(lowest, highest + 1):
            yield f'<path class="grid" d="M{_LEFT} {y(tenth / 10)}h{_WIDTH}"/>'
            yield _text(_LEFT - 6, y(tenth / 10) + 4, str(10 * tenth), "end")
        for tick in (tick for tick in _CER_TICKS if tick <= widest):
            yield f'<path class="grid" d="M{x(tick)} {_TOP}v{_HEIGHT}"/>'
            yield _text(x(tick), bottom + 16, f"{100 * tick:g}", "middle")
        yield _text(_LEFT + _WIDTH / 2, bottom + 36, "CER %", "middle")
        yield _text(0, _TOP + _HEIGHT / 2, "F1", "start")
        for index, (name, line) in enumerate(lines.items()):
            colour, level = _COLOURS[index % len(_COLOURS)], _TOP + 6 + index * _LEGEND_STEP
            path = " ".join(f"{x(cer)},{y(f1)}" for cer, f1, _ in line)
            yield f'<polyline points="{path}" fill="none" stroke="{colour}" opacity=".5"/>'
            for cer, f1, condition in line:
                title = escape(f"{name}, {condition}: CER {points(cer)}%, F1 {points(f1)}")
                yield f'<circle cx="{x(cer)}" cy="{y(f1)}" r="4" fill="{colour}">'
                yield f"<title>{title}</title></circle>"
            yield f'<circle cx="{_LEFT + _WIDTH + 20}" cy="{level}" r="4" fill="{colour}"/>'
            yield _text(_LEFT + _WIDTH + 30, level + 4, name, "start")

    height = max(_TOP + _HEIGHT + 44, _TOP + _LEGEND_STEP * len(lines))
    opening = f'<svg viewBox="0 0 {_LEFT + _WIDTH + 200} {height}" role="img"'
    return f'{opening} aria-label="F1 against CER">{"".join(parts())}</svg>'


def _text(x: float, y: float, content: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'
