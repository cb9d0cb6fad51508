"""Windowed throughput, failures and quality over the stream of finished items, and their drift."""
