"""Finds the items in what users bring, and decodes them."""
