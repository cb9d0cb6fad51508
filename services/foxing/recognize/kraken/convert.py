"""Loads a model with kraken, and exports it to ONNX. As a program, it takes MODEL and TARGET."""

import io
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
from kraken.lib.exceptions import KrakenInvalidModelException
from kraken.lib.vgsl import TorchVGSLModel
from kraken.lib.vgsl.layers import PeepholeBidiLSTM
from kraken.models import load_models
from numpy.typing import NDArray

from foxing.errors import WrongCall
from foxing.recognize.kraken.model import Traits, pack
from foxing.runtime.files import write_whole
from foxing.runtime.inference import Network


def load_model(path: Path) -> Any:
    try:
        found = load_models(path, tasks=["recognition"])
    except ValueError:
        found = [_load_untyped(path)]
    if not found or getattr(found[0], "codec", None) is None:
        raise WrongCall("it holds no network that reads text. Is it a segmentation model?")
    return found[0].eval()


def _load_untyped(path: Path) -> Any:
    """Older files state no model type, which only kraken's older loader forgives."""
    try:
        with warnings.catch_warnings(action="ignore"):
            model = TorchVGSLModel.load_model(path)
    except (KrakenInvalidModelException, ValueError, RuntimeError) as error:
        raise WrongCall("it is damaged, or is no .mlmodel or .safetensors of kraken's.") from error
    model.model_type = "recognition"
    return model


def traits_of(model: Any) -> Traits:
    _, channels, height, width = model.input
    if width or not height:
        raise WrongCall("its input is not a line of a fixed height and any width.")
    # Models from before baselines state neither, and learned from binarized boxes.
    boxed = model.seg_type != "baselines"
    return Traits(
        height=channels if height == 1 else height,
        boxed=boxed,
        binarized=model.one_channel_mode == "1" or (boxed and not model.one_channel_mode),
        legacy_polygons=bool(model.use_legacy_polygons),
        codec={text: list(labels) for text, labels in model.codec.c2l.items()},
    )


class LineNetwork(torch.nn.Module):
    """From ink as (line, row, column) to scores as (line, frame, label), for any kraken model."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers = model.nn
        _, self.channels, self.height, _ = model.input

    def forward(self, ink: torch.Tensor) -> torch.Tensor:
        # The oldest models take a line's rows as channels.
        image = ink[:, :, None] if self.height == 1 else ink[:, None].repeat(1, self.channels, 1, 1)
        scores: torch.Tensor = self.layers(image, None)[0]
        return scores[:, :, 0].transpose(1, 2)


def torch_network(model: Any) -> Callable[[NDArray[np.float32]], list[NDArray[np.float32]]]:
    """Called as a `Network` is."""
    network = _with_chances(model).requires_grad_(False)
    return lambda ink: [network(torch.from_numpy(ink)).numpy()]


def export(model: Any) -> bytes | None:
    """None if ONNX cannot express the network."""
    # ocropy's LSTM is a Python loop, so its trace suits one width and crashes OpenVINO on others.
    if any(isinstance(layer, PeepholeBidiLSTM) for layer in model.modules()):
        return None
    height = traits_of(model).height
    # Tracing can fix a size without saying so. Input of another size shows that.
    ink = np.random.default_rng(0).random((3, height, 320), np.float32)
    wanted = torch_network(model)(ink)[0]
    try:
        onnx = _trace(_with_chances(model), torch.zeros(2, height, 192))
        got = Network(onnx)(ink)[0]
    except (RuntimeError, WrongCall):
        return None
    return onnx if got.shape == wanted.shape and np.allclose(got, wanted, atol=0.01) else None


def _with_chances(model: Any) -> torch.nn.Module:
    return torch.nn.Sequential(LineNetwork(model), torch.nn.Softmax(2)).eval()


def _trace(network: torch.nn.Module, example: torch.Tensor) -> bytes:
    pool = torch.nn.functional.avg_pool2d

    def fixed_pool(image: torch.Tensor, kernel_size: Sequence[int]) -> torch.Tensor:
        # kraken's PP-OCR pools over the height that it finds, and ONNX wants a constant.
        return pool(image, [int(side) for side in kernel_size])

    onnx: Any = io.BytesIO()
    with (
        warnings.catch_warnings(action="ignore"),
        mock.patch("torch.nn.functional.avg_pool2d", fixed_pool),
    ):
        torch.onnx.export(
            network,
            (example,),
            onnx,
            input_names=["ink"],
            output_names=["chances"],
            dynamic_axes={"ink": {0: "lines", 2: "columns"}, "chances": {0: "lines", 1: "frames"}},
            # The newer exporter needs one more library.
            dynamo=False,
        )
    return bytes(onnx.getvalue())


def convert(source: Path, target: Path) -> None:
    model = load_model(source)
    write_whole(target, pack(traits_of(model), export(model)))


if __name__ == "__main__":
    try:
        convert(*map(Path, sys.argv[1:]))
    except WrongCall as refusal:
        sys.exit(str(refusal))
