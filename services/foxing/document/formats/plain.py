"""Plain text: the one place where a user's file becomes a string."""

import gzip
import io
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from foxing.errors import BadItem, WrongCall
from foxing.v1.document_pb2 import Document

MAX_TEXT_BYTES = 256 * 2**20

_ADVICE = "save it as UTF-8 (in Excel, as CSV UTF-8)"
_NOT_TEXT = (
    "it holds zero bytes, so it is binary, or UTF-16 without a byte-order mark; "
    f"if it is text, {_ADVICE}"
)


def read_plain(data: bytes) -> Document:
    # The last character is the end-of-file mark that `copy a+b` appends on Windows.
    return Document(text=_one_line_end(decode(data)).rstrip("\n\x1a"))


def read_text_file(path: Path) -> str:
    """The text of a file, gzipped or not. Every line end is a line feed."""
    data = read_file(path)
    with blaming(path):
        return _one_line_end(decode(data))


def read_toml(path: Path) -> dict[str, Any]:
    """Such files hold settings, so a fault in one is a `WrongCall`."""
    try:
        text = read_text_file(path)
    except BadItem as error:
        raise WrongCall(str(error)) from error
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Copied from a web page or a word processor, they look right.
        hint = "; look for no-break spaces and curly quotes" if set(text) & set("\xa0“”") else ""
        raise WrongCall(f"{path} is not valid TOML: {error}{hint}") from error


def decode(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says. Old code pages cannot be told apart safely."""
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        if error.encoding == "utf-8" and b"\0" in data:
            raise BadItem(_NOT_TEXT) from error
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadItem(f"line {line} is not {error.encoding.upper()} text; {_ADVICE}") from error
    if "\0" in text:
        raise BadItem(_NOT_TEXT)
    return text


def read_file(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return read_limited(file)
    except (BadItem, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BadItem(f"{path}: {error}") from error
    except OSError as error:
        raise WrongCall(f"{path} cannot be read: {error.strerror}.") from error


def read_limited(file: BinaryIO | io.BufferedIOBase) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(2**22):
        data.write(chunk)
        refuse_long_text(data.tell())
    return data.getvalue()


def refuse_long_text(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise BadItem(f"a text file may hold {MAX_TEXT_BYTES >> 20} MiB; split it")


@contextmanager
def blaming(file: Path | str) -> Iterator[None]:
    """Puts the file's name before the message of a `BadItem`."""
    try:
        yield
    except BadItem as error:
        raise type(error)(f"{file}: {error}") from error


def _one_line_end(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
