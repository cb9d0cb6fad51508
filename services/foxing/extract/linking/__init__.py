"""Links mentions to the entries of a knowledge base. `linker.py` is the way in."""
