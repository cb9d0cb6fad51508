"""Writes a IIIF Presentation 3 annotation page: each line as text, and each entity as a tag."""

import json
from urllib.parse import quote

from foxing.document.formats import layout
from foxing.document.formats.mentions import NIL, answer, uri_of
from foxing.v1.document_pb2 import Box, Entity
from foxing.v1.item_pb2 import Item

_CONTEXTS = [
    "http://iiif.io/api/extension/text-granularity/context.json",
    "http://iiif.io/api/presentation/3/context.json",
]


def write_annotations(item: Item) -> bytes:
    """Its own ids are relative to the file, since where it will be published is not known."""
    document, name = item.document, quote(item.name.rpartition("/")[2])
    canvas = item.source.canvas
    # The image is stretched over its canvas, which may have another size and shape.
    across = canvas.width / item.scan.width if canvas.width and item.scan.width else 1
    down = canvas.height / item.scan.height if canvas.height and item.scan.height else across
    annotations: list[dict[str, object]] = []

    def target(page: int, box: Box | None) -> str:
        address = canvas.id or f"{name}/canvas/{page + 1}"
        if box is None:
            return address
        width, height = box.right - box.left, box.bottom - box.top
        sides = (box.left * across, box.top * down, width * across, height * down)
        return f"{address}#xywh={','.join(str(round(side)) for side in sides)}"

    def annotate(motivation: str, **fields: object) -> None:
        identifier = f"{name}.json#{len(annotations) + 1}"
        annotations.append(
            {"id": identifier, "type": "Annotation", "motivation": motivation} | fields
        )

    text = document.text
    for _, regions in layout.pages(document):
        for region in regions:
            for line in region.lines:
                annotate(
                    "supplementing",
                    textGranularity="line",
                    body=_body(text[line.start : line.end]),
                    target=target(region.page, layout.box_or_none(line)),
                )
    for entity in document.entities:
        annotate(
            "tagging",
            body=_entity_bodies(entity),
            target=[target(place.page, place.box) for place in entity.places] or target(0, None),
        )
    page = {"@context": _CONTEXTS, "id": f"{name}.json", "type": "AnnotationPage"}
    return f"{json.dumps(page | {'items': annotations}, ensure_ascii=False)}\n".encode()


def _entity_bodies(entity: Entity) -> list[dict[str, str]]:
    bodies = [_body(entity.text), _body(entity.type) | {"purpose": "classifying"}]
    if (link := answer(entity)) and link.id != NIL:
        uri = uri_of(link)
        entry = {"type": "SpecificResource", "source": uri} if uri else _body(link.id)
        bodies.append(entry | {"purpose": "identifying"})
    return bodies


def _body(text: str) -> dict[str, str]:
    return {"type": "TextualBody", "format": "text/plain", "value": text}
