"""Stores an exported encoder's matrices as integers."""

from collections.abc import Sequence

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from foxing.runtime.inference import Network

Inputs = tuple[NDArray[np.generic], ...]

# The encoder's matrices are this large. The tagger's are small, and stay as they are.
_LARGE = 300_000
# Seven bits: without VNNI, a processor's sums of two full products overflow.
_WEIGHT_LEVELS = 63


def quantise(model: onnx.ModelProto, samples: Sequence[Inputs] = ()) -> None:
    """Store each large matrix in a byte a value.

    With samples, which show how large the other factor gets, the products are of integers too.
    That clips outliers, which a deep encoder cannot spare.
    """
    graph, products = model.graph, _large_products(model)
    weights = {each.name: each for each in graph.initializer}
    ranges = _ranges(model, sorted({node.input[0] for node in products}), samples)

    def constants(name: str, *values: NDArray[np.generic]) -> list[str]:
        names = [f"{name}.{number}" for number in range(len(values))]
        graph.initializer.extend(map(numpy_helper.from_array, values, names))
        return names

    nodes = []
    for node in graph.node:
        if node in products:
            name, matrix = node.output[0], numpy_helper.to_array(weights[node.input[1]])
            steps = np.abs(matrix).max(0) / (_WEIGHT_LEVELS if ranges else 127) + np.float32(1e-12)
            levels = np.round(matrix / steps).astype("i1")
            stored = constants(f"{name}.w", levels, steps, np.zeros(len(steps), "i1"))
            nodes.append(helper.make_node("DequantizeLinear", stored, [f"{name}.w"], axis=1))
            node.input[1] = f"{name}.w"
            if ranges:
                low, high = ranges[node.input[0]]
                step = (high - low) / 255
                scale = constants(name, np.array(step, "f4"), np.array(round(-low / step), "u1"))
                nodes += [
                    helper.make_node("QuantizeLinear", [node.input[0], *scale], [f"{name}.q"]),
                    helper.make_node("DequantizeLinear", [f"{name}.q", *scale], [f"{name}.x"]),
                ]
                node.input[0] = f"{name}.x"
        nodes.append(node)
    used = {name for node in nodes for name in node.input}
    kept = [each for each in graph.initializer if each.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))


def _large_products(model: onnx.ModelProto) -> list[onnx.NodeProto]:
    large = {each.name for each in model.graph.initializer if np.prod(each.dims) >= _LARGE}
    return [
        node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in large
    ]


def _ranges(
    model: onnx.ModelProto, names: list[str], samples: Sequence[Inputs]
) -> dict[str, tuple[float, float]]:
    """The typical extremes of each tensor. Clipping a rare larger value keeps the rest fine."""
    if not names or not samples:
        return {}
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    del probe.graph.output[:]
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    network = Network(probe.SerializeToString())
    extremes = [[(t.min(), t.max()) for t in network(*inputs)] for inputs in samples]
    return {
        name: (min(low, 0.0), max(high, 1e-6))
        for name, (low, high) in zip(names, np.median(extremes, axis=0).tolist(), strict=True)
    }
