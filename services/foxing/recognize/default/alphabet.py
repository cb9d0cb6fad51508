"""What the reader can write, and how transcriptions are brought to it."""

import re
import string
import unicodedata

_ACCENTED = "àáâãäåçèéêëìíîïñòóôõöùúûüýÿāăąćčďēėęěğģīįķĺļľńņňőŕřśşšţťūůűųźżžșțæœøðþđł"
_LETTERS = string.ascii_letters + _ACCENTED + _ACCENTED.upper() + "ßıİẽũ"
_SIGNS = " !\"#$%&'()*+,-./:;<=>?@[]_{|}§°«»£€†½¼¾×¿¡©•–—‘’“”„"

#: The classes in the order of the reader's outputs. The first is CTC's blank.
ALPHABET = ("", *_SIGNS, *string.digits, *_LETTERS, "aͤ", "oͤ", "uͤ")

_EQUIVALENTS = str.maketrans(
    {"ſ": "s", "ꝛ": "r", "⸗": "-", "¬": "-", "‐": "-", "\xad": "-", "‚": ",", "…": "..."}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    # Cyrillic look-alikes, which some transcribers' keyboards give.
    | {"ӓ": "ä", "Ӓ": "Ä", "ӧ": "ö", "Ӧ": "Ö"}
)
_CHARACTER = re.compile(r".[\u0300-\u036f]*")


def harmonise(text: str) -> str:
    """One spelling for long s, ligatures, hyphens and spaces, whoever made the transcription."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_EQUIVALENTS).split())


def characters(text: str) -> list[str]:
    """Each letter with its marks, as the reader's classes are."""
    return _CHARACTER.findall(text)
