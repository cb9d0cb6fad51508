"""Prints text as pages, and damages pages."""
