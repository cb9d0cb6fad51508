"""Trains a reader on a stream of lines, and measures it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn

from foxing.recognize.default import strips
from foxing.recognize.default.alphabet import characters
from foxing.recognize.default.strips import Ink
from foxing.recognize.training.samples import Sample, as_strip

Batch = list[tuple[Ink, str]]

#: Every batch is one ribbon of the same width, so that PyTorch plans its convolutions once.
RIBBON = 10240
_GAP = 24


def batches(lines: Iterable[tuple[Ink, str]]) -> Iterator[Batch]:
    """Fills each ribbon, putting a few lines that do not fit by for the next."""
    batch: Batch = []
    waiting: Batch = []
    room = RIBBON - _GAP
    for line in lines:
        if _room_for(line[0]) <= room:
            batch.append(line)
            room -= _room_for(line[0])
        elif _room_for(line[0]) <= RIBBON // 3:
            waiting.append(line)
        if len(waiting) == 2:
            yield batch
            batch, waiting = waiting, []
            room = RIBBON - _GAP - sum(_room_for(strip) for strip, _ in batch)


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
        loss = nn.functional.ctc_loss(
            own - mass, torch.from_numpy(local[1:]), (len(line),), (len(target),), 0, "sum", True
        )
        total = total + loss - mass.sum()
    return total / max(sum(map(len, targets)), 1)


def error_rate(network: nn.Module, alphabet: Sequence[str], samples: Sequence[Sample]) -> float:
    """Character edits for each character, of the network alone."""
    training, edits = network.training, 0
    network.eval()
    for start in range(0, len(samples), 12):
        group = samples[start : start + 12]
        ribbon, frames = strips.join([as_strip(sample) for sample in group], multiple=2048)
        with torch.no_grad():
            best = _scores(network, ribbon).argmax(1)
        for sample, span in zip(group, frames, strict=True):
            text = "".join(alphabet[index] for index in best[span].unique_consecutive().tolist())
            edits += Levenshtein.distance(characters(sample.text), characters(text.strip()))
    network.train(training)
    return edits / sum(len(characters(sample.text)) for sample in samples)
