"""Counts the errors of a text against its reference."""
