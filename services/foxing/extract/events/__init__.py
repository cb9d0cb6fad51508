"""Finds events: by the lexicons of a pack, or by a trained tagger of triggers."""
