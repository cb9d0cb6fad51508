"""The default corrector: a noisy channel. `corrector.py` is its entry."""
