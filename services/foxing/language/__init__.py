"""What Foxing knows of languages: words, spellings and word pairs, and how to score a text."""
