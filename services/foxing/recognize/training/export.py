"""Writes trained networks as ONNX files, and reads a reader back for more training."""

import io
import json
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from foxing.recognize.default import strips
from foxing.recognize.training.networks import DetectorNetwork, ReaderNetwork, fold_norms


class _Chances(nn.Module):
    def __init__(self, network: ReaderNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> Tensor:
        chances: Tensor = self.network(ink).flatten(0, 2).T.softmax(1)
        return chances


def reader_file(network: ReaderNetwork, alphabet: Sequence[str]) -> bytes:
    model = _export(_Chances(network), strips.HEIGHT, {3: "width"}, {0: "frames"})
    _store_as_halves(model)
    return add_alphabet(model, alphabet)


def add_alphabet(model: onnx.ModelProto, alphabet: Sequence[str]) -> bytes:
    """The model's file, with its alphabet as a second output."""
    spelling = np.frombuffer(json.dumps(list(alphabet), ensure_ascii=False).encode(), np.uint8)
    constant = numpy_helper.from_array(spelling)
    model.graph.node.append(onnx.helper.make_node("Constant", [], ["alphabet"], value=constant))
    output = onnx.helper.make_tensor_value_info("alphabet", onnx.TensorProto.UINT8, spelling.shape)
    model.graph.output.append(output)
    return bytes(model.SerializeToString())


def detector_file(network: DetectorNetwork) -> bytes:
    model = _export(network, 64, {2: "height", 3: "width"}, {2: "rows", 3: "columns"})
    return bytes(model.SerializeToString())


def load_reader(path: Path, classes: int) -> ReaderNetwork:
    network = ReaderNetwork(classes)
    fold_norms(network)
    weights = {
        _plain_name(tensor.name): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(path).graph.initializer
    }
    network.load_state_dict(weights)
    return network


def _plain_name(stored: str) -> str:
    return stored.removeprefix("network.").removesuffix(".half")


def _store_as_halves(model: onnx.ModelProto) -> None:
    """Halves the file. The network still computes in full precision."""
    for tensor in model.graph.initializer:
        name, halves = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
        tensor.CopyFrom(numpy_helper.from_array(halves, f"{name}.half"))
        cast = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, cast)


def _export(
    network: nn.Module, height: int, inputs: dict[int, str], outputs: dict[int, str]
) -> onnx.ModelProto:
    fold_norms(network)
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter needs one more library, and renames the weights.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network,
            (torch.zeros(1, 1, height, 256),),
            file,  # type: ignore[arg-type]
            input_names=["ink"],
            output_names=["output"],
            dynamic_axes={"ink": inputs, "output": outputs},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())
