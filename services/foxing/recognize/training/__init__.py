"""Trains the default engine's networks. It needs the `train` extra."""
