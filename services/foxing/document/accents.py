"""Words without their accents, which print and OCR both lose."""

import unicodedata


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text)
    if letters.isalpha():
        return letters
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def bare_words(name: str) -> list[str]:
    """Also without case, ligatures and punctuation."""
    letters = unaccented(unicodedata.normalize("NFKC", name).casefold())
    return "".join(letter if letter.isalnum() else " " for letter in letters).split()
