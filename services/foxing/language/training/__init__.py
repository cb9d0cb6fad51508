"""How the shipped language models and their training texts are made."""
