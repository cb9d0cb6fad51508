"""Plain text, in UTF-8."""

from foxing.errors import BadItem
from foxing.v1.document_pb2 import Document

_ADVICE = "save it as UTF-8 (Notepad's ANSI and Unicode are other encodings)"


def read_plain(data: bytes) -> Document:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadItem(f"line {line} is not UTF-8 text; {_ADVICE}") from error
    if "\0" in text:
        raise BadItem(f"it holds zero bytes, so it is binary or UTF-16; if it is text, {_ADVICE}")
    return Document(text=text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n"))
