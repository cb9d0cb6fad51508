"""A page's data, in a script that the report loads when the page is opened.

A browser lets a local file load scripts, but not JSON. The script's first line is a stamp that says
which item the output files were made from.
"""

from pathlib import Path

import msgspec

from foxing.report.page_data import page_data, page_key
from foxing.report.records import record_of
from foxing.v1.item_pb2 import Item

_COMMENT = b"// "


class Stamp(msgspec.Struct):
    id: str
    formats: list[str]


def page_path(name: str, out: Path) -> Path:
    key = page_key(name)
    return out / "report" / key[:2] / f"{key}.js"


def read_stamp(name: str, out: Path) -> Stamp | None:
    try:
        with page_path(name, out).open("rb") as file:
            return msgspec.json.decode(file.readline().removeprefix(_COMMENT), type=Stamp)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def page_script(item: Item, stamp: Stamp) -> bytes:
    data = msgspec.json.encode(page_data(item, record_of(item)))
    return b"%s%s\nfoxingPage(%s);\n" % (_COMMENT, msgspec.json.encode(stamp), data)
