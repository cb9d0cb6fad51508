"""The hosts that run stages, and the stores, settings and metrics that they share."""
