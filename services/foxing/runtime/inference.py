"""Runs an ONNX network: on one CPU thread through OpenVINO, or on a GPU through ONNX Runtime."""

import functools
import importlib
import os
import sys
from pathlib import Path
from typing import Any, Literal

from numpy.typing import NDArray

from foxing.errors import WrongCall, install_command, needs_extra

Device = Literal["auto", "cpu", "cuda"]
#: "auto" is bfloat16 on processors that have it, and float32 on the others.
Precision = Literal["auto", "float32"]

_CUDA = "CUDAExecutionProvider"


class Network:
    """Call it with its inputs in order to get its outputs in order. One thread at a time."""

    def __init__(
        self,
        model: Path | bytes,
        device: Device = "cpu",
        precision: Precision = "float32",
        kernels: int = 2500,
    ) -> None:
        """The CPU builds kernels for each size of input, and keeps the last `kernels` of them."""
        self.device = choose_device(device)
        try:
            content = model if isinstance(model, bytes) else model.read_bytes()
            on_gpu = self.device == "cuda"
            self._run = _on_gpu(content) if on_gpu else _on_cpu(content, precision, kernels)
        except (OSError, RuntimeError) as error:
            name = "The model" if isinstance(model, bytes) else str(model)
            cause = str(error).strip().splitlines()[-1]
            raise WrongCall(f"{name} cannot be loaded as an ONNX network: {cause}") from error

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._run(inputs)
        return outputs


def choose_device(device: Device) -> Literal["cpu", "cuda"]:
    """Asking for a GPU that is not there is an error, never a slow run on the CPU."""
    if device == "cpu" or (device == "auto" and not Path("/dev/nvidiactl").exists()):
        return "cpu"
    try:
        with needs_extra("gpu", "--device cuda"):
            runtime = _onnxruntime()
        if _CUDA not in runtime.get_available_providers():
            raise WrongCall(
                "--device cuda needs an NVIDIA GPU and the 'gpu' extra, but the installed ONNX "
                f"Runtime has no CUDA. {install_command('gpu')}"
            )
    except WrongCall:
        if device == "auto":
            return "cpu"
        raise
    return "cuda"


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return importlib.import_module("onnxruntime")


def _on_gpu(model: bytes) -> Any:
    runtime = _onnxruntime()
    runtime.preload_dlls()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    # An exhaustive search would run again for every new image size.
    providers = [(_CUDA, {"cudnn_conv_algo_search": "HEURISTIC"})]
    session = runtime.InferenceSession(model, options, providers=providers)
    if _CUDA not in session.get_providers():
        raise WrongCall("CUDA did not start: no GPU is visible. Use --device cpu to go without.")
    names = [given.name for given in session.get_inputs()]
    return lambda inputs: session.run(None, dict(zip(names, inputs, strict=True)))


@functools.cache
def _openvino_core() -> Any:
    # Importing OpenVINO imports its converter, which sends telemetry. This hides the converter.
    converter = "openvino.tools.ovc"
    sys.modules.setdefault(converter, None)  # type: ignore[arg-type]
    try:
        return importlib.import_module("openvino").Core()
    finally:
        if sys.modules[converter] is None:
            del sys.modules[converter]


def _on_cpu(model: bytes, precision: Precision, kernels: int) -> Any:
    core = _openvino_core()
    native = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    settings = {
        "INFERENCE_NUM_THREADS": 1,
        # Otherwise every worker pins its thread to the first core.
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": "bf16" if native and precision == "auto" else "f32",
        # Otherwise processors with VNNI round what is multiplied by a matrix stored in bytes.
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
        "CPU_RUNTIME_CACHE_CAPACITY": kernels,
    }
    request = core.compile_model(core.read_model(model), "CPU", settings).create_infer_request()
    return lambda inputs: list(request.infer(inputs).to_tuple())
