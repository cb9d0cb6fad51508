"""PAGE XML: every version is read, and that of 2019 is written."""

from foxing.document.formats.page.reader import read

__all__ = ["read"]
