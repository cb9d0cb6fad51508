"""Makes a knowledge base from dumps, lists and corpora. `build.py` is the way in."""
