"""The changes that are never made, however sure the network is."""

from collections.abc import Sequence

import numpy as np

from foxing.correct.channel.evidence import Evidence
from foxing.language.model import Trait
from foxing.language.old_spelling import modernises
from foxing.language.passage import Passage
from foxing.language.shapes import Shape

#: A word that costs more than this for each letter is no name in the language.
_UNPRONOUNCEABLE = 3.6
#: In so many other words the same edits show a habit of the engine's.
_HABIT = 1.5
_RARE = 11.0
#: A text's expected gain must be so many standard deviations above nothing.
_SAFETY = 2.5
#: Transcribers and printers err too, so no change is surer than this.
_SUREST = 0.97


def safe_count(sizes: Sequence[int], confidences: Sequence[float]) -> int:
    """How many of a text's changes, surest first, can be made with little risk of net harm.

    Among many changes the right ones outweigh the wrong. A text with few needs each to be sure.
    """
    edits, chances = np.array(sizes), np.minimum(confidences, _SUREST)
    gains = np.cumsum(edits * (2 * chances - 1))
    risks = np.sqrt(np.cumsum(4 * chances * (1 - chances) * edits**2))
    return int(np.flatnonzero(gains >= _SAFETY * risks).max(initial=-1)) + 1


def is_forbidden(passage: Passage, evidence: Evidence, number: int, language: str) -> bool:
    proposal = evidence.proposals[number]
    modernising = modernises(proposal.original, proposal.text, language)
    return modernising or _unnames(passage, evidence, number)


def _unnames(passage: Passage, evidence: Evidence, number: int) -> bool:
    """Whether a sound-looking name would become a common word."""
    first = evidence.proposals[number].first
    shape, old = evidence.original.shapes[number], evidence.original.traits[number]
    sound = not shape[Shape.STRAY_SIGNS :].any() and old[Trait.COST_PER_LETTER] < _UNPRONOUNCEABLE
    if not (shape[Shape.CAPITALISED] and sound and old[Trait.LEXICON_COST] > _RARE):
        return False
    if passage.follows_title[first]:
        return True
    common = evidence.proposed.traits[number, Trait.CAPITAL_SHARE] < 0.5
    within_sentence = not passage.starts_sentence[first] and not shape[Shape.ALL_CAPITALS]
    repeated = passage.repeats([passage.tokens[first]])[0] > 1
    return bool(((common and within_sentence) or repeated) and evidence.support[number] < _HABIT)
