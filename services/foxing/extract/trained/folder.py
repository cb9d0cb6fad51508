"""The files of a model's folder."""

from pathlib import Path

import msgspec

from foxing.errors import WrongCall, refuse_newer

SHIPPED = Path(__file__).with_name("shipped")
FORMAT = 1

DESCRIPTION, CARD = "foxing-model.json", "README.md"
NETWORK, TOKENIZER, VECTORS = "network.onnx", "tokenizer.json", "vectors.npz"
KNOWN_WORDS, CRF = "known-words.msgpack", "weights.crfsuite"


class Description(msgspec.Struct, kw_only=True, omit_defaults=True):
    format: int
    system: str
    tags: list[str]
    #: Those that it was trained on.
    scripts: list[str]
    characters: str = ""
    opening: list[int] = []
    closing: list[int] = []
    transitions: list[list[float]] = []
    #: Whether it takes unknown words for the known ones that they resemble.
    restores: bool = False


def read_description(folder: Path) -> Description:
    try:
        described = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=Description)
    except (OSError, msgspec.DecodeError) as error:
        raise WrongCall(f"{folder} is not a model from `foxing train entities`: {error}") from error
    refuse_newer(folder, described.format, FORMAT)
    return described
