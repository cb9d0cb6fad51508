"""Names as they are compared: keys, their rougher skeletons, and the cost of a difference."""

import functools
import re
import unicodedata

import regex

from foxing.document.channel import Channel
from foxing.document.confusions import ConfusionModel

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")

_NOT_IN_KEYS = regex.compile(r"[^\p{L}\p{N}\p{M}]|[\u0300-\u036f\u02b0-\u02ff\ufe00-\ufe0f]")
_UNDECOMPOSED = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ꝛ": "r"}
)
# Spellings of one name at different times, or in neighbouring languages.
_VARIANTS = (
    "a ae, o oe, u ue, t th dt tt, f ph ff v, i y j ie, k c ck, z c tz, s ss z sz, v w u, u ou, "
    "l ll, n nn, m mm, p pp, r rr, e ee, a aa ah, o oo oh, sch sh ch, ai ei ay ey oi"
)
_VARIANT_CHANCE = 0.02
_SAME_SHAPE = str.maketrans("l1jyf0ckzuw", "iiiisoeesnv")
_DIGRAPH = re.compile(r"(?<=[aou])e|(?<=t)h")
_DOUBLED = re.compile(r"(.)\1+")


@functools.lru_cache(maxsize=2**16)
def key_of(text: str) -> str:
    """Its letters and digits, without case and accents. OCR keeps neither spaces nor dots."""
    if text.isascii() and text.isalnum():
        return text.lower()
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_UNDECOMPOSED)
    key: str = _NOT_IN_KEYS.sub("", plain)
    return key


def skeleton_of(key: str) -> str:
    """The same for most misreadings and old spellings of a key, so that they share n-grams."""
    return _DOUBLED.sub(r"\1", _DIGRAPH.sub("", key).replace("rn", "m").translate(_SAME_SHAPE))


def channel_of(confusions: ConfusionModel) -> Channel:
    """For keys: the model's OCR errors, and changes of spelling."""
    chances = dict(Channel(confusions, key_of).chances)
    for group in map(str.split, _VARIANTS.split(", ")):
        for edit in ((one, other) for one in group for other in group if one != other):
            chances[edit] = chances.get(edit, 0) + _VARIANT_CHANCE / (len(group) - 1)
    return Channel.from_chances(chances)
