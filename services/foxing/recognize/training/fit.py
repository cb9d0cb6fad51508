"""Trains a reader on a stream of lines."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from foxing.recognize.default import strips
from foxing.recognize.default.alphabet import characters
from foxing.recognize.default.strips import Ink
from foxing.recognize.training.descent import Descent, Watch

Batch = list[tuple[Ink, str]]

#: Every batch is one ribbon of the same width, so that PyTorch plans its convolutions once.
RIBBON = 10240
_GAP = 24


def fit(
    descent: Descent,
    alphabet: Sequence[str],
    lines: Iterable[tuple[Ink, str]],
    steps: int,
    watch: Watch,
) -> None:
    classes = {character: index for index, character in enumerate(alphabet)}
    for step, batch in zip(range(steps), batches(lines), strict=False):
        loss = batch_loss(descent.network, batch, classes)
        descent.step(loss, step / steps)
        watch(step, loss.item())


def batches(lines: Iterable[tuple[Ink, str]]) -> Iterator[Batch]:
    """Fills each ribbon, putting a few lines that do not fit by for the next."""
    batch: Batch = []
    waiting: Batch = []
    room = RIBBON - _GAP
    for line in lines:
        if _room_for(line[0]) <= room:
            batch.append(line)
            room -= _room_for(line[0])
        elif fits(line[0], 1.5):
            waiting.append(line)
        if len(waiting) == 2:
            yield batch
            batch, waiting = waiting, []
            room = RIBBON - _GAP - sum(_room_for(strip) for strip, _ in batch)


def fits(strip: Ink, leeway: float = 1) -> bool:
    return _room_for(strip) <= leeway * RIBBON * 0.3


def _room_for(strip: Ink) -> int:
    return int(strip.shape[1]) + _GAP + strips.FRAME


def _scores(network: nn.Module, ribbon: Ink) -> Tensor:
    ink = torch.from_numpy(ribbon)[None, None]
    scores: Tensor = network(ink)[0, :, 0].T
    return scores


def batch_loss(network: nn.Module, batch: Batch, classes: dict[str, int]) -> Tensor:
    """CTC loss for each character."""
    ribbon, frames = strips.join([strip for strip, _ in batch], _GAP, RIBBON)
    scores = _scores(network, ribbon).log_softmax(1)
    targets = [[classes[character] for character in characters(text)] for _, text in batch]
    edges = [edge for span in frames for edge in (span.start, span.stop)]
    sizes = np.diff([0, *edges, len(scores)]).tolist()
    total = scores.new_zeros(())
    for line, target in zip(scores.split(sizes)[1::2], targets, strict=True):
        # CTC's cost follows the number of classes, so it gets only those that the line uses.
        used, local = np.unique([0, *target], return_inverse=True)
        own = line[:, torch.from_numpy(used)]
        mass = own.logsumexp(1, keepdim=True)
        lengths = torch.tensor(len(line)), torch.tensor(len(target))
        loss = nn.functional.ctc_loss(
            own - mass, torch.from_numpy(local[1:]), *lengths, reduction="sum", zero_infinity=True
        )
        total = total + loss - mass.sum()
    return total / max(sum(map(len, targets)), 1)
