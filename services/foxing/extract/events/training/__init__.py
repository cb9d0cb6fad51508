"""Trains the models that tag triggers."""
