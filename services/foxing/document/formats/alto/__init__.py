"""ALTO: versions 1 to 4 are read, and version 4 is written."""

from foxing.document.formats.alto.reader import read
from foxing.document.formats.alto.writer import write_alto

__all__ = ["read", "write_alto"]
