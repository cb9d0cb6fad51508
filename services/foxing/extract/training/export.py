"""Writes a trained network as the files that `trained/neural.py` runs."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

from foxing.extract.trained import folder
from foxing.extract.training.fit import Learner
from foxing.extract.training.passages import Passage
from foxing.runtime.inference import Network

Inputs = tuple[NDArray[np.generic], ...]

# The encoder's matrices are this large. The tagger's are small, and stay as they are.
_LARGE = 100_000
# Seven bits: without VNNI, a processor's sums of two full products overflow.
_WEIGHT_LEVELS = 63


class _Whole(nn.Module):
    def __init__(self, learner: Learner) -> None:
        super().__init__()
        self.learner = learner

    def forward(self, vectors: Tensor, pooling: Tensor, spellings: Tensor) -> Tensor:
        scores: Tensor = self.learner.tagger(self.learner.words(vectors, pooling), spellings)
        return scores


def write_network(learner: Learner, samples: Sequence[Passage], out: Path) -> None:
    """The samples show how large the values are that the integer arithmetic must hold."""
    learner.cpu().eval()
    splitter = learner.words.splitter
    vectors = learner.words.stored()

    def inputs(words: list[str]) -> Inputs:
        pieces, pooling = splitter(words)
        return vectors.of(pieces)[None], pooling[None], learner.speller(words).copy()[None]

    calibration = [inputs(sample.words) for sample in samples]
    model = _trace(_Whole(learner).eval(), max(calibration, key=lambda each: each[1].size))
    _quantise(model, calibration)
    (out / folder.NETWORK).write_bytes(model.SerializeToString())
    splitter.tokenizer.save(str(out / folder.TOKENIZER), pretty=False)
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


def _quantise(model: onnx.ModelProto, calibration: Sequence[Inputs]) -> None:
    """Make each product with a large matrix one of 8-bit integers."""
    graph = model.graph
    large = {each.name: each for each in graph.initializer if np.prod(each.dims) >= _LARGE}
    products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in large]
    ranges = _ranges(model, sorted({node.input[0] for node in products}), calibration)

    def constants(name: str, *values: NDArray[np.generic]) -> list[str]:
        names = [f"{name}.{number}" for number in range(len(values))]
        graph.initializer.extend(map(numpy_helper.from_array, values, names))
        return names

    nodes = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in large:
            name = node.output[0]
            low, high = ranges[node.input[0]]
            step = (high - low) / 255
            scale = constants(f"{name}.x", np.array(step, "f4"), np.array(round(-low / step), "u1"))
            weights = numpy_helper.to_array(large[node.input[1]])
            steps = np.abs(weights).max(0) / _WEIGHT_LEVELS + np.float32(1e-12)
            levels = np.round(weights / steps).astype("i1")
            stored = constants(f"{name}.w", levels, steps, np.zeros(len(steps), "i1"))
            nodes += [
                helper.make_node("QuantizeLinear", [node.input[0], *scale], [f"{name}.q"]),
                helper.make_node("DequantizeLinear", [f"{name}.q", *scale], [f"{name}.x"]),
                helper.make_node("DequantizeLinear", stored, [f"{name}.w"], axis=1),
            ]
            node.input[:] = [f"{name}.x", f"{name}.w"]
        nodes.append(node)
    used = {name for node in nodes for name in node.input}
    kept = [each for each in graph.initializer if each.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))


def _ranges(
    model: onnx.ModelProto, names: list[str], calibration: Sequence[Inputs]
) -> dict[str, tuple[float, float]]:
    """The typical extremes of each tensor. Clipping a rare larger value keeps the rest fine."""
    if not names:
        return {}
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    del probe.graph.output[:]
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    network = Network(probe.SerializeToString())
    extremes = [[(each.min(), each.max()) for each in network(*inputs)] for inputs in calibration]
    typical = np.median(extremes, axis=0)
    return {
        name: (min(low, 0.0), max(high, 1e-6))
        for name, (low, high) in zip(names, typical.tolist(), strict=True)
    }
