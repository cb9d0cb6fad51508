"""Writes hOCR as XHTML that is also HTML. It knows no entities, so they are data attributes."""

import re

from lxml import etree

import foxing
from foxing.document.formats import geometry, layout
from foxing.document.formats.markup import Element, add, writable
from foxing.document.formats.mentions import answer, uri_of
from foxing.v1.document_pb2 import Box, Entity, Line
from foxing.v1.item_pb2 import Item

_XHTML = "http://www.w3.org/1999/xhtml"


def write_hocr(item: Item) -> bytes:
    root = etree.Element(f"{{{_XHTML}}}html", nsmap={None: _XHTML})
    head = add(root, "head")
    add(head, "meta", charset="utf-8")
    add(head, "title", item.name)
    add(head, "meta", name="ocr-system", content=f"Foxing {foxing.__version__}")
    capabilities = "ocr_page ocr_par ocr_line ocrx_word ocrp_wconf"
    add(head, "meta", name="ocr-capabilities", content=capabilities)
    for step in item.provenance:
        add(head, "meta", name="foxing-step", content=layout.describe_fully(step))
    for name, value in layout.facts(item).items():
        add(head, "meta", name=f"foxing-{name}", content=value)
    text, entities = item.document.text, layout.EntityIndex(item.document.entities)
    body = add(root, "body", "")
    image = re.sub(r'["\\]', r"\\\g<0>", layout.image_name(item))
    for number, (page, regions) in enumerate(layout.pages(item.document)):
        whole = geometry.box_of(0, 0, page.width, page.height)
        more = [f"ppageno {number}", f'image "{image}"' if image else ""]
        page_element = _add(body, "div", "ocr_page", whole, *more)
        for region in regions:
            paragraph = _add(page_element, "p", "ocr_par", layout.box_or_none(region))
            for line in region.lines:
                _write_line(paragraph, text, line, entities)
    data: bytes = etree.tostring(root, encoding="UTF-8", doctype="<!DOCTYPE html>")
    return data + b"\n"


def _write_line(paragraph: Element, text: str, line: Line, entities: layout.EntityIndex) -> None:
    box, baseline = layout.box_or_none(line), ""
    if box and len(line.baseline) > 1 and line.baseline[0].x != line.baseline[-1].x:
        first, last = line.baseline[0], line.baseline[-1]
        slope = (last.y - first.y) / (last.x - first.x)
        baseline = f"baseline {slope:.4f} {first.y + slope * (box.left - first.x) - box.bottom:.0f}"
    element = _add(paragraph, "span", "ocr_line", box, baseline)
    for token in layout.tokens(text, line):
        confidence = "" if token.confidence is None else f"x_wconf {100 * token.confidence:.0f}"
        word = _add(element, "span", "ocrx_word", token.box, confidence, text=token.text)
        word.tail = " "
        for number in entities.within(token.start, token.end)[:1]:
            _mark(word, number, entities[number])


def _mark(word: Element, number: int, entity: Entity) -> None:
    marks = {"entity": str(number), "type": entity.type}
    if link := answer(entity):
        marks |= {"link": link.id, "uri": uri_of(link)}
    for name, value in marks.items():
        if value:
            word.set(f"data-{name}", writable(value))


def _add(
    parent: Element, tag: str, kind: str, box: Box | None, *properties: str, text: str = ""
) -> Element:
    """Its text is never None: HTML parsers do not understand a tag that closes itself."""
    bbox = f"bbox {box.left} {box.top} {box.right} {box.bottom}" if box else ""
    title = "; ".join(filter(None, (bbox, *properties)))
    element = add(parent, tag, text, **{"class": kind, "title": title or None})
    element.tail = "\n"
    return element
