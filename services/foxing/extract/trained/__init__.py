"""Runs the models that `foxing train entities` makes, the shipped one among them."""
