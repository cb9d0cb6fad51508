"""A kraken model as Foxing runs it: converted to ONNX once, then read from a cache."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
from filelock import FileLock

from foxing.document.blobs import blob_of_file
from foxing.errors import WrongCall, needs_extra

#: Raise it whenever conversion changes, so that no older result is used.
_CONVERSION = 1


class Traits(msgspec.Struct, frozen=True):
    """All that is needed of a model besides its network."""

    height: int
    #: Trained on box lines, which kraken centres and rescales, and not on baseline polygons.
    boxed: bool
    binarized: bool
    #: Trained on lines as kraken cut them before version 5.
    legacy_polygons: bool
    #: The labels that spell each character.
    codec: dict[str, list[int]]


class Converted(NamedTuple):
    #: The file's name and the start of its digest.
    name: str
    traits: Traits
    #: None for the rare network that only PyTorch can run.
    onnx: bytes | None


def pack(traits: Traits, onnx: bytes | None) -> bytes:
    return msgspec.msgpack.encode((traits, onnx))


def converted(model: Path) -> Converted:
    try:
        digest = blob_of_file(model).digest
    except OSError as error:
        raise WrongCall(f"The kraken model {model} cannot be read: {error.strerror}.") from error
    folder = Path(os.environ.get("FOXING_CACHE") or platformdirs.user_cache_dir("foxing"))
    cached = folder / "kraken" / f"{digest}-{_CONVERSION}"
    if not (parts := _unpack(cached)):
        try:
            cached.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(cached.with_suffix(".lock")):
                parts = _unpack(cached) or _convert(model, cached)
        except OSError as error:
            raise WrongCall(
                f"The converted model cannot be kept in {folder} ({error.strerror}). "
                "Set FOXING_CACHE to a folder that can be written to."
            ) from error
    return Converted(f"{model.name}@{digest[:12]}", *parts)


def _unpack(cached: Path) -> tuple[Traits, bytes | None] | None:
    try:
        return msgspec.msgpack.decode(cached.read_bytes(), type=tuple[Traits, bytes | None])
    except (OSError, msgspec.DecodeError):
        return None


def _convert(model: Path, cached: Path) -> tuple[Traits, bytes | None]:
    """In a process of its own, so that the worker does not keep PyTorch's memory."""
    with needs_extra("kraken", "The first use of a kraken model"):
        for module in ("kraken", "onnx"):
            if not importlib.util.find_spec(module):
                raise ModuleNotFoundError(name=module)
    run = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.convert", model, cached],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if not (parts := _unpack(cached)):
        cause = run.stderr.strip().rpartition("\n")[2] or f"exit status {run.returncode}"
        raise WrongCall(f"{model} cannot be used as a kraken recognition model: {cause}")
    return parts
