"""Grows a match from its anchor for as long as the two texts go on alike."""

from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_MIN_STEP, _MAX_STEP = 32, 1024
# Growth stops once the score has fallen this far below its best.
_MAX_DROP = 32

#: Gives up to `length` characters, from `distance` characters beyond the anchor, going outwards.
Side = Callable[[int, int], str]


class Growth(NamedTuple):
    """Lengths count from the anchor, in the reference and the output."""

    reference_length: int
    output_length: int
    #: Matches less edits. It rises with up to about 50% errors, and falls in unrelated text.
    score: int
    #: Points on the way where both texts have a space, at which a long match may be cut.
    cuts: list[tuple[int, int]]


def rightwards(text: str, anchor: int, limit: int) -> Side:
    return lambda done, length: text[anchor + done : min(anchor + done + length, limit)]


def leftwards(text: str, anchor: int, limit: int) -> Side:
    return lambda done, length: text[max(anchor - done - length, limit) : anchor - done][::-1]


def grow(reference: Side, output: Side) -> Growth:
    done = output_done = score = 0
    cuts: list[tuple[int, int]] = []
    step = 4 * _MIN_STEP
    while True:
        left, right = reference(done, step), output(output_done, step)
        # A side that runs far past the other's end would draw matches after it.
        length = min(len(left), len(right)) + 8
        gained, reach, output_reach, cut = _best_start(left[:length], right[:length], step)
        if cut:
            cuts.append((done + cut[0], output_done + cut[1]))
        done, output_done, score = done + reach, output_done + output_reach, score + gained
        if reach > step // 2:
            step = min(2 * step, _MAX_STEP)
        elif step > _MIN_STEP:
            step = max(step // 4, _MIN_STEP)
        elif not reach:
            return Growth(done, output_done, score, cuts)


def _best_start(left: str, right: str, step: int) -> tuple[int, int, int, tuple[int, int] | None]:
    """The score and the two lengths of the best-scoring start of an alignment, and a cut in it."""
    # The end of the alignment is bent to meet the ends of both pieces, so it is not trusted.
    horizon = step * 3 // 4
    best = reach = output_reach = score = end = output_end = 0
    cut = None
    for start, output_start, size in Levenshtein.editops(left, right).as_matching_blocks():
        score -= max(start - end, output_start - output_end)
        if start > horizon or score < best - _MAX_DROP:
            break
        score += size
        end, output_end = start + size, output_start + size
        if score > best:
            best, reach, output_reach = score, end, output_end
            if size > 3 and (space := left.find(" ", start + 1, end - 1)) > 0:
                cut = space, output_start + space - start
    if not cut and reach > _MAX_STEP // 2:
        cut = reach, output_reach
    return best, reach, output_reach, cut
