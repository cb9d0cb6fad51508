"""The built-in kinds of damage."""
