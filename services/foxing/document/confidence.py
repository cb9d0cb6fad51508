"""How sure the engine was of a document."""

from foxing.v1.document_pb2 import Document, Line, Word


def mean_confidence(document: Document) -> float | None:
    """The mean over words, weighted by their length. A line stands in where its words have none."""
    weighted, length = 0.0, 0
    for region in document.regions:
        for line in region.lines:
            parts: list[Word | Line] = [word for word in line.words if word.HasField("confidence")]
            if not parts and line.HasField("confidence"):
                parts = [line]
            for part in parts:
                weighted += part.confidence * (part.end - part.start)
                length += part.end - part.start
    return weighted / length if length else None
