"""kraken's recognition models as an engine."""
