"""Turns a scan into text with boxes and confidences."""
