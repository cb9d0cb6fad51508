"""TEI, with its entity tags."""

from foxing.document.formats.tei.reader import read
from foxing.document.formats.tei.writer import write_tei

__all__ = ["read", "write_tei"]
