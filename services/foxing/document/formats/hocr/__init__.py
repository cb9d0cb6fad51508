"""hOCR, as XHTML or as HTML."""

from foxing.document.formats.hocr.reader import read
from foxing.document.formats.hocr.writer import write_hocr

__all__ = ["read", "write_hocr"]
