"""PAGE XML: every version is read, and that of 2019 is written."""

from foxing.document.formats.page.reader import read
from foxing.document.formats.page.writer import write_page

__all__ = ["read", "write_page"]
