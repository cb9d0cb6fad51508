"""How good a text is where no reference says, and what to do about it."""
