"""Groups lines into regions and puts them in reading order.

The strongest gutter parts the page into what is above it, on its left, on its right and below it.
Each part is treated likewise, and a part with no gutter is read row by row.
"""

import numpy as np
from numpy.typing import NDArray

from foxing.recognize.layout.frames import Frames, body_size, frame, leading, page_slope
from foxing.recognize.layout.gutters import best_gutter, bridged_gutters, extend_rules, split_line
from foxing.recognize.layout.lines import TextLine, TextRegion

Indices = NDArray[np.intp]

# All in sizes of the text.
_WIDEST_SPACE = 7
_MARGIN = 1.2
_HEADING_SIZE = 1.5


def arrange(lines: list[TextLine], rules: list[TextLine]) -> list[TextRegion]:
    if not lines:
        return []
    slope = page_slope(lines)
    frames = frame(lines, slope)
    spacing, body = leading(frames), body_size(frames)
    bridges = bridged_gutters(frames, spacing)
    lines = [
        part
        for index, line in enumerate(lines)
        for part in (split_line(line, bridges[index], slope) if index in bridges else [line])
    ]
    frames = frame(lines, slope)
    lines = _with_margins(lines, frames)
    regions = []
    for block, role in _blocks(frames, extend_rules(frame(rules, slope), frames), spacing):
        rows = _rows(frames, block)
        regions += _regions([_join([lines[i] for i in row]) for row in rows], role, spacing, body)
    return regions


def _with_margins(lines: list[TextLine], frames: Frames) -> list[TextLine]:
    """Room for a faint first letter or last stop, but not for a neighbour or a column rule."""
    widened, middle = [], frames.middle
    for index, line in enumerate(lines):
        level = np.abs(middle - middle[index]) < 2 * line.size
        gaps = frames.left[index] - frames.right[level], frames.left[level] - frames.right[index]
        left, right = (0.3 * gap[gap > 0].min(initial=_MARGIN * line.size / 0.3) for gap in gaps)
        widened.append(line.between(line.xs[0] - left, line.xs[-1] + right))
    return widened


def _blocks(frames: Frames, rules: Frames, spacing: float) -> list[tuple[Indices, str]]:
    blocks, waiting = [], [(np.arange(len(frames.left)), "")]
    while waiting:
        members, role = waiting.pop()
        part = frames.only(members)
        gutter = best_gutter(part, rules, spacing) if len(members) >= 4 and not role else None
        if gutter is None:
            blocks.append((members, role))
            continue
        above, below = part.middle < gutter.top, part.middle > gutter.bottom
        on_left = part.left + part.right < 2 * gutter.x
        sides = [on_left & ~above & ~below, ~on_left & ~above & ~below]
        if gutter.notes < 0:
            sides.reverse()
        second = "marginalia" if gutter.notes and _narrow(part, *sides) else ""
        parts = (above, ""), (sides[0], ""), (sides[1], second), (below, "")
        waiting += [(members[chosen], role) for chosen, role in parts[::-1] if chosen.any()]
    return blocks


def _narrow(frames: Frames, text: NDArray[np.bool_], notes: NDArray[np.bool_]) -> bool:
    return bool(
        frames.right[notes].max() - frames.left[notes].min()
        < 0.6 * (frames.right[text].max() - frames.left[text].min())
    )


def _rows(frames: Frames, block: Indices) -> list[list[int]]:
    """From the top down, each from left to right. A row is followed as it bends."""
    rows: list[list[int]] = []
    tails = np.zeros(len(block), np.intp)
    for index in block[np.argsort(frames.left[block], kind="stable")].tolist():
        last = tails[: len(rows)]
        size = np.maximum(frames.size[last], frames.size[index])
        steps = np.abs(frames.last[last] - frames.first[index]) / size
        steps[frames.right[last] > frames.left[index] + 2 * size] = np.inf
        row = int(steps.argmin()) if rows and steps.min() < 0.85 else len(rows)
        if row == len(rows):
            rows.append([])
        rows[row].append(index)
        tails[row] = index
    middle, width = frames.middle, frames.width
    return sorted(rows, key=lambda row: float(np.average(middle[row], weights=width[row])))


def _join(row: list[TextLine]) -> list[TextLine]:
    """Pieces of one type with no more than a wide space between them are one line."""
    joined = row[:1]
    for piece in row[1:]:
        line = joined[-1]
        small, large = sorted((line.size, piece.size))
        if piece.xs[0] - line.xs[-1] > _WIDEST_SPACE * small or large > 1.7 * small:
            joined.append(piece)
            continue
        onward = piece.xs > line.xs[-1]
        xs, ys = np.append(line.xs, piece.xs[onward]), np.append(line.ys, piece.ys[onward])
        size = float(np.average((line.size, piece.size), weights=(line.length, piece.length)))
        joined[-1] = TextLine(line.scan, xs, ys, size)
    return joined


def _regions(
    rows: list[list[TextLine]], role: str, spacing: float, body: float
) -> list[TextRegion]:
    """A blank line, or a change between text and heading, starts a new one."""
    regions: list[TextRegion] = []
    previous = -np.inf
    for row in rows:
        main = max(row, key=lambda line: line.length)
        kind = role or ("heading" if main.size > _HEADING_SIZE * body else "")
        apart = main.ys.mean() - previous > 1.6 * spacing * max(main.size / body, 1)
        if apart or kind != regions[-1].role:
            regions.append(TextRegion([], kind))
        regions[-1].lines += row
        previous = main.ys.mean()
    return regions
