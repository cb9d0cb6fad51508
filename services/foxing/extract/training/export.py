"""Writes a trained network as the files that `trained/neural.py` runs."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from foxing.extract.trained import folder
from foxing.extract.training.fit import Learner
from foxing.extract.training.passages import Passage
from foxing.extract.training.quantising import Inputs, quantise

_RANGE_SAMPLES = 64
_EXAMPLE = "Any words will do to trace the network"


class _Whole(nn.Module):
    def __init__(self, learner: Learner) -> None:
        super().__init__()
        self.learner = learner

    def forward(self, vectors: Tensor, pooling: Tensor, spellings: Tensor) -> Tensor:
        scores: Tensor = self.learner.tagger(self.learner.words(vectors, pooling), spellings)
        return scores


def write_network(learner: Learner, out: Path, samples: Sequence[Passage] = ()) -> None:
    """Given samples to go by, the encoder also computes in integers."""
    learner.cpu().eval()
    splitter, vectors = learner.words.splitter, learner.words.for_storing()

    def inputs(words: list[str]) -> Inputs:
        pieces, pooling = splitter(words)
        return vectors.of(pieces)[None], pooling[None], learner.speller(words).copy()[None]

    model = _trace(_Whole(learner).eval(), inputs(_EXAMPLE.split()))
    quantise(model, [inputs(passage.words) for passage in samples[:_RANGE_SAMPLES]])
    (out / folder.NETWORK).write_bytes(model.SerializeToString())
    splitter.tokenizer.save(str(out / folder.TOKENIZER), pretty=False)
    if splitter.restorer:
        splitter.restorer.known.write(out / folder.KNOWN_WORDS)
    np.savez(out / folder.VECTORS, **vectors._asdict())


def _trace(network: nn.Module, example: Inputs) -> onnx.ModelProto:
    file = io.BytesIO()
    axes = {
        "vectors": {1: "pieces"},
        "pooling": {1: "words", 2: "pieces"},
        "spellings": {1: "words"},
    }
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, example)),
            file,  # type: ignore[arg-type]
            input_names=list(axes),
            output_names=["scores"],
            dynamic_axes=axes | {"scores": {1: "words"}},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())
