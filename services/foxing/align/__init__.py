"""Aligns a text with its reference."""
