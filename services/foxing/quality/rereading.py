"""Whether existing OCR is read again, and which of the two texts is kept."""

from foxing.language.stored import LANGUAGES
from foxing.quality.estimator import Estimate, Estimator
from foxing.v1.document_pb2 import Document

#: Texts of one page differ in length by this much even when neither has lost anything.
_SAME_LENGTH = 0.97


def is_worth_rereading(existing: Estimate, threshold: float) -> bool:
    """So is a page with no text, or none in any language. One in another language is left alone."""
    return not existing.quality.language if existing.cer is None else existing.cer > threshold


def is_better(new: Document, existing: Document, language: str, estimate: Estimator) -> bool:
    """Both are judged by their text alone, so that neither gains from its engine's confidence."""
    if not existing.text.strip() or not new.text.strip():
        return bool(new.text.strip())
    if language not in LANGUAGES:
        return False
    estimates = [estimate(document, language) for document in (new, existing)]
    rates = [1.0 if each.cer is None else each.quality.apparent_cer for each in estimates]
    # A clean text that lacks a column is the worse one. Errors cost the words around them too.
    sound = [
        max(each.quality.characters * (1 - 2 * rate), 1)
        for each, rate in zip(estimates, rates, strict=True)
    ]
    new_loss, old_loss = (
        rate + max(_SAME_LENGTH - own / max(sound), 0)
        for rate, own in zip(rates, sound, strict=True)
    )
    return new_loss < old_loss
