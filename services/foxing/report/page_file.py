"""What the report shows of one page, in a script that it loads when the page is opened.

A browser lets a local file load scripts, but not JSON. The script's first line is a stamp that says
which item the output files were made from.
"""

import hashlib
from pathlib import Path

import msgspec

from foxing.v1.item_pb2 import Item

STAMP_PREFIX = b"// "


class Stamp(msgspec.Struct):
    id: str
    formats: list[str]


def page_key(name: str) -> str:
    """Safe in a path and in a URL, whatever the name holds."""
    return hashlib.sha256(name.encode()).hexdigest()[:24]


def page_path(name: str, out: Path) -> Path:
    key = page_key(name)
    return out / "report" / key[:2] / f"{key}.js"


def read_stamp(name: str, out: Path) -> Stamp | None:
    try:
        with page_path(name, out).open("rb") as file:
            return msgspec.json.decode(file.readline().removeprefix(STAMP_PREFIX), type=Stamp)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def page_script(item: Item, stamp: Stamp) -> bytes:
    return STAMP_PREFIX + msgspec.json.encode(stamp) + b"\n"
