"""Finds the entities in a text."""
