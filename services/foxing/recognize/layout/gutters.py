"""Finds the white lanes that part columns, and tells them from the gaps in lists and tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foxing.recognize.layout.frames import Frames, Values, body_size
from foxing.recognize.layout.lines import TextLine

#: A column's lines are at least this many sizes long.
_COLUMN_WIDTH = 13
#: A blank of this many lines on both sides ends a pair of columns.
_BREAK = 3.3


class Gutter(NamedTuple):
    x: float
    top: float
    bottom: float
    #: The lines on its emptier side.
    strength: float
    #: -1 or 1 if the text on its left or right is marginal notes, and 0 between true columns.
    notes: int


def best_gutter(frames: Frames, rules: Frames, leading: float) -> Gutter | None:
    """The one that parts the most lines. Lines and rules that cross a gutter end it."""
    size = body_size(frames)
    middle = frames.middle
    slack = 0.3 * size
    lanes = []
    for x in _candidates(frames, size):
        crossing = (frames.left < x - slack) & (frames.right > x + slack)
        ruled = (rules.left < x - 4 * size) & (rules.right > x + 4 * size)
        stops = np.concatenate([middle[crossing], rules.middle[ruled]])
        lanes += [(x, *ends, ~crossing) for ends in _stretches(middle[~crossing], stops, leading)]
    best: Gutter | None = None
    for x, top, bottom, clear in sorted(lanes, key=lambda lane: lane[1] - lane[2]):
        # The lanes come longest first, and a short one has too few rows to win.
        if best and best.strength > 1.1 * (bottom - top) / leading + 1:
            break
        judged = _judge(frames.only((middle >= top) & (middle <= bottom) & clear), x, size, leading)
        if judged and (best is None or judged[0] > best.strength):
            best = Gutter(x, top, bottom, *judged)
    return best


def _candidates(frames: Frames, size: float) -> list[float]:
    """Columns just to the left of where several lines start, and to the right of where they end."""
    places = np.sort(np.concatenate([frames.left - 0.5 * size, frames.right + 0.5 * size]))
    places = places[(places > frames.right.min()) & (places < frames.left.max())]
    cells, counts = np.unique(np.round(places / (0.7 * size)), return_counts=True)
    busiest = np.argsort(-counts, kind="stable")[:60]
    return [float(cells[index] * 0.7 * size) for index in busiest if counts[index] >= 2]


def _stretches(rows: Values, stops: Values, leading: float) -> list[tuple[float, float]]:
    rows = np.sort(rows)
    parted = (np.diff(rows) > _BREAK * leading) | (
        np.diff(np.searchsorted(np.sort(stops), rows)) > 0
    )
    runs = np.split(rows, np.flatnonzero(parted) + 1)
    return [(float(run[0]), float(run[-1])) for run in runs if len(run) >= 4]


def _judge(frames: Frames, x: float, size: float, leading: float) -> tuple[float, int] | None:
    on_left = frames.left + frames.right < 2 * x
    if on_left.all() or not on_left.any():
        return None
    sides = _nearest(frames.only(on_left), x), _nearest(frames.only(~on_left), x)
    # Text that only follows other text, such as a date line above an address, makes no column.
    facing = np.abs(sides[0].middle[:, None] - sides[1].middle) < 0.8 * leading
    pairs = min(int(facing.any(axis=0).sum()), int(facing.any(axis=1).sum()))
    if pairs < 2:
        return None
    widths = [float(np.percentile(side.width, 70)) for side in sides]
    narrow = int(widths[1] < widths[0])
    level = np.abs(sides[0].last[:, None] - sides[1].first) < 0.3 * size
    in_rows = level.any(axis=1 - narrow).mean() > 0.75
    if widths[narrow] > 0.4 * widths[1 - narrow]:
        if in_rows and (widths[narrow] < _COLUMN_WIDTH * size or pairs < 3):
            return None
        return float(pairs), 0
    smaller = body_size(sides[narrow]) < 0.87 * body_size(sides[1 - narrow])
    if widths[narrow] > 2 * _COLUMN_WIDTH * size and not smaller:
        return float(pairs), 0
    if in_rows and not smaller:
        return None
    return pairs / 2, 2 * narrow - 1


def _nearest(frames: Frames, x: float) -> Frames:
    """The lines of the column next to `x`, without those of the columns beyond."""
    near = np.minimum(np.abs(frames.left - x), np.abs(frames.right - x))
    edge = np.argsort(near)[: max(len(near) // 10, 3)]
    return frames.only(near < float(np.max((near + frames.width)[edge])))


def bridged_gutters(frames: Frames, leading: float) -> dict[int, list[float]]:
    """For each line that runs through a gutter with columns just above and below, where it does."""
    size, middle = body_size(frames), frames.middle
    places: dict[int, list[float]] = {}
    for x in _candidates(frames, size):
        ends = (frames.right > x - 2.5 * size) & (frames.right < x + 0.3 * size)
        starts = (frames.left > x - 0.3 * size) & (frames.left < x + 2.5 * size)
        wide = frames.width > _COLUMN_WIDTH * size
        if min((ends & wide).sum(), (starts & wide).sum()) < 6:
            continue
        crossing = (frames.left < x - size) & (frames.right > x + size)
        for index in np.flatnonzero(crossing & (frames.size < 1.25 * size)).tolist():
            away = (middle - middle[index]) / leading
            known = places.get(index, [])
            if all(abs(x - other) > 5 * size for other in known) and _flanked(
                away, ends & wide, starts & wide, crossing
            ):
                near = np.abs(away) < 8
                edges = np.median(frames.right[ends & near]), np.median(frames.left[starts & near])
                places[index] = [*known, float(sum(edges) / 2)]
    return places


def _flanked(
    away: Values, ends: NDArray[np.bool_], starts: NDArray[np.bool_], crossing: NDArray[np.bool_]
) -> bool:
    """A heading across columns has white space above or below it. A misjoined line has none."""
    near = np.abs(away) < 6.5
    if min((ends & near).sum(), (starts & near).sum()) < max(4, 1.5 * (crossing & near).sum()):
        return False
    above, below = np.abs(away + 1) < 0.3, np.abs(away - 1) < 0.3
    beside = ends | starts
    if (above & beside).any() and (below & beside).any():
        return True
    # The first or last row of the columns, unless it carries on a paragraph of full width.
    carries_on = (crossing & (np.abs(away) < 1.5)).sum() > 1
    between = (beside & (away < -0.5) & near).any() and (beside & (away > 0.5) & near).any()
    return bool(((above | below) & beside).any() and (between or not carries_on))


def split_line(line: TextLine, places: list[float], slope: float) -> list[TextLine]:
    """`places` are columns of the page without its skew. No word is cut in two."""
    cuts = sorted(x - slope * float(line.ys.mean()) for x in places)
    cuts = [x for x in cuts if _is_blank(line, x)]
    lefts = [line.xs[0], *(x + 0.6 * line.size for x in cuts)]
    rights = [*(x - 0.6 * line.size for x in cuts), line.xs[-1]]
    spans = zip(lefts, rights, strict=True)
    return [line.between(left, right) for left, right in spans if right - left > line.size]


def _is_blank(line: TextLine, x: float) -> bool:
    """Whether there is mostly paper around `x`, but for a rule that runs down the gutter."""
    image = line.between(x - 4 * line.size, x + 4 * line.size).cut(12, sizes=1)
    darkest = np.sort(image, axis=0)[1]
    ink, paper = np.percentile(darkest, 10), np.percentile(image, 85)
    return bool(np.mean(darkest[48 - 8 : 48 + 8] >= (ink + paper) / 2) >= 0.5)


def extend_rules(rules: Frames, frames: Frames) -> Frames:
    """A rule across several columns is often broken, so it is drawn on until text is in its way."""
    column = np.percentile(frames.width, 75)
    left, right = rules.left.copy(), rules.right.copy()
    size = body_size(frames)
    for index in np.argsort(rules.left):
        earlier = (np.abs(rules.last - rules.first[index]) < size) & (left < left[index])
        left[index] = left[earlier & (right > left[index] - 4 * size)].min(initial=left[index])
    for index in np.flatnonzero(right - left > 1.3 * column):
        before = np.abs(frames.middle - rules.first[index]) < 0.9 * frames.size
        after = np.abs(frames.middle - rules.last[index]) < 0.9 * frames.size
        before, after = before & (frames.left < left[index]), after & (frames.right > right[index])
        left[index] = min(left[index], frames.right[before].max(initial=frames.left.min()))
        right[index] = max(right[index], frames.left[after].min(initial=frames.right.max()))
    return rules._replace(left=left, right=right)
