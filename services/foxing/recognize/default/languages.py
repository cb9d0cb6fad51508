"""The languages that the default engine can read."""

import re

_LATIN_SCRIPT = """
af br bs ca co cs da de en es et eu fi fo fr fy ga gd gl hr hu id is it la lb lt lv ms nb nl nn no
oc pl pt rm ro sk sl sq sv sw tl tr enm frk frm fro gmh gsw nds sco
"""
#: Those whose letters are all in the reader's alphabet.
LATIN_SCRIPT = frozenset(_LATIN_SCRIPT.split())
#: Those that the general reader takes, in lines that run across the page.
IDEOGRAPHIC = frozenset({"zh", "ja"})
#: An ideograph, a kana or one of their stops.
IDEOGRAPH = re.compile(r"[\u3000-\u9fff]")
