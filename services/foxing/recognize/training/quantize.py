"""Makes the second reader: PP-OCRv6's small recogniser, in 8 bits, for one grey channel."""

import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from foxing.recognize.default.general import to_input
from foxing.recognize.training.export import add_alphabet
from foxing.recognize.training.samples import Sample

_CALIBRATION_LINES = 60


def general_file(original: Path, samples: Sequence[Sample]) -> bytes:
    """`original` is PP-OCRv6_rec_small.onnx. `samples` show the range of its activations."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import quantization

    model = onnx.load(original)
    alphabet = ["", *model.metadata_props[0].value.splitlines(), " "]
    del model.metadata_props[:]
    _take_grey(model)
    name = model.graph.input[0].name
    chosen = random.Random(0).sample([s for s in samples if len(s.text) > 30], _CALIBRATION_LINES)

    class Lines(quantization.CalibrationDataReader):
        inputs = iter([{name: to_input(sample.image[8:54, :260])} for sample in chosen])

        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(self.inputs, None)

    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "source.onnx"), Path(scratch, "target.onnx")
        onnx.save(onnx.version_converter.convert_version(model, 13), source)
        quantization.quantize_static(
            source,
            target,
            Lines(),
            nodes_to_quantize=list(_heavy_nodes(model)),
            per_channel=True,
            # Seven-bit weights cannot overflow on processors that lack VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "OpTypesToExcludeOutputQuantization": ["Conv", "MatMul"],
                "CalibMovingAverage": True,
                "CalibMaxIntermediateOutputs": None,
            },
        )
        model = onnx.load(target)
    del model.graph.value_info[:]
    return add_alphabet(model, alphabet)


def _take_grey(model: onnx.ModelProto) -> None:
    first = next(node for node in model.graph.node if node.op_type == "Conv")
    kernel = next(tensor for tensor in model.graph.initializer if tensor.name == first.input[1])
    summed = numpy_helper.to_array(kernel).sum(axis=1, keepdims=True)
    kernel.CopyFrom(numpy_helper.from_array(summed, kernel.name))
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = 1
    del model.graph.value_info[:]


def _heavy_nodes(model: onnx.ModelProto) -> Iterator[str]:
    """Those that do nearly all the work. The depthwise and small ones lose too much in 8 bits."""
    shapes = {tensor.name: tuple(tensor.dims) for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type in ("Conv", "MatMul") and np.prod(shapes.get(node.input[1], 0)) > 18_000:
            yield node.name
