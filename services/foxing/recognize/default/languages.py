"""The languages that the default engine can read, by their ISO 639-1 and 639-2 or -3 codes."""

import re

_LATIN_SCRIPT = """
af afr br bre bs bos ca cat co cos cs ces cze da dan de deu ger en eng es spa et est eu eus baq fi
fin fo fao fr fra fre fy fry ga gle gd gla gl glg hr hrv hu hun id ind is isl ice it ita la lat lb
ltz lt lit lv lav ms msa may nb nob nl nld dut nn nno no nor oc oci pl pol pt por rm roh ro ron
rum sk slk slo sl slv sq sqi alb sv swe sw swa tl tgl tr tur enm frk frm fro gmh gsw nds sco
"""
#: Those whose letters are all in the reader's alphabet.
LATIN_SCRIPT = frozenset(_LATIN_SCRIPT.split())
#: Those that the general reader takes, in lines that run across the page.
IDEOGRAPHIC = frozenset({"zh", "zho", "chi", "ja", "jpn"})
#: An ideograph, a kana or one of their stops.
IDEOGRAPH = re.compile(r"[\u3000-\u9fff]")


def base_language(tag: str) -> str:
    """Without its region: "de" for "de-AT"."""
    return tag.lower().replace("_", "-").split("-")[0]
