"""Scores entities and links against a gold corpus, by the rules of the HIPE shared tasks."""
