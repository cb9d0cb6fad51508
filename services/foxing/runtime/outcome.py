"""A finished item in brief, as the monitor counts it."""

from foxing.document.confidence import mean_confidence
from foxing.document.scores import edit_count, reference_length
from foxing.v1.item_pb2 import Item, Outcome


def outcome_of(item: Item, finished_at: float) -> Outcome:
    return Outcome(
        id=item.id,
        collection=item.collection,
        engine=item.request.engine,
        submitted_at=item.submitted_at,
        finished_at=finished_at,
        cause=item.failure.cause,
        flags=item.flags,
        characters=len(item.document.text),
        confidence=mean_confidence(item.document),
        estimated_cer=item.estimated_cer if item.HasField("estimated_cer") else None,
        character_edits=edit_count(item.scores.characters),
        reference_characters=reference_length(item.scores.characters),
    )
