"""The files of an event model's folder. An encoder tagger adds those of an entity model."""

from pathlib import Path

import msgspec

from foxing.errors import WrongCall, refuse_newer

FORMAT = 1
DESCRIPTION, NETWORK, VECTORS = "foxing-events.json", "cnn.onnx", "cnn-vectors.npy"
#: A tag `epidemic@disease` marks an argument of an event that has no trigger.
ROLE_MARK = "@"


class Description(msgspec.Struct, kw_only=True, omit_defaults=True):
    format: int
    system: str
    #: As the corpus spells them. Of one event's roles, the first is the one that it must have.
    types: list[str]
    #: The CNN's alone.
    tags: list[str] = []
    words: list[str] = []


class _Version(msgspec.Struct):
    format: int


def read_description(folder: Path) -> Description:
    try:
        content = (folder / DESCRIPTION).read_bytes()
        refuse_newer(folder, msgspec.json.decode(content, type=_Version).format, FORMAT)
        return msgspec.json.decode(content, type=Description)
    except (OSError, msgspec.DecodeError) as error:
        raise WrongCall(f"{folder} is not a model from `foxing train events`: {error}") from error
