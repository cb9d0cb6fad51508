"""Foxing reads a library's scans, finds their entities, and says how good the text is."""

__version__ = "0.1.0"
