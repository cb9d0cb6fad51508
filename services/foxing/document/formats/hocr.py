"""hOCR, as XHTML or as HTML."""

import re
from collections.abc import Iterator

from lxml import etree

import foxing
from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats import UnknownFormat, geometry, layout
from foxing.document.formats.markup import Element, add, local_name
from foxing.v1.document_pb2 import Box, Document, Line
from foxing.v1.item_pb2 import Item

_XHTML = "http://www.w3.org/1999/xhtml"
_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line"}
# Tesseract gives these to lines. By the standard they may also hold lines.
_LINES_OR_REGIONS = {"ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat", "ocr_pageno"}
_PROPERTY = re.compile(r'\s*(\w+)((?:"[^"]*"|[^;])*);?')


def read(root: Element, dpi: float | None) -> Document:
    if not any(name.startswith("ocr") for e in root.iter("{*}*") for name in _classes(e)):
        raise UnknownFormat("it is HTML without the classes of hOCR")
    builder = DocumentBuilder()
    _add_children(builder, root)
    return builder.build()


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _properties(element: Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title", "")))


def _box(element: Element) -> Box | None:
    points = geometry.points_of(_properties(element).get("bbox", ""))
    return geometry.box_of(*points[0], *points[1]) if len(points) == 2 else None


def _add_children(builder: DocumentBuilder, parent: Element) -> None:
    for element in parent.iterchildren("{*}*"):
        classes = {name for name in _classes(element) if name.startswith("ocr")}
        box = _box(element)
        if "ocr_page" in classes:
            builder.add_page(*((box.right, box.bottom) if box else ()))
        if classes & _LINES:
            _add_line(builder, element)
        elif classes and not _holds_layout(element):
            # Text with no line around it: a heading, or a paragraph of bare words.
            if not classes & (_LINES_OR_REGIONS | _WORDS):
                builder.add_region(box, source_id=element.get("id", ""))
            _add_line(builder, element)
        else:
            if classes:
                builder.add_region(box, source_id=element.get("id", ""))
            _add_children(builder, element)


def _holds_layout(element: Element) -> bool:
    return any(
        name.startswith("ocr") and name not in _WORDS and not name.endswith(("cinfo", "glyph"))
        for child in element.iterdescendants("{*}*")
        for name in _classes(child)
    )


def _add_line(builder: DocumentBuilder, element: Element) -> None:
    box = _box(element)
    words = list(_words(element))
    marked = any(_classes(child) & _WORDS for child in element.iter("{*}*"))
    line = builder.add_line(words if marked else " ".join(word.text for word in words), box)
    if line:
        line.source_id = element.get("id", "")
        baseline = geometry.numbers_in(_properties(element).get("baseline", ""))
        if box and len(baseline) == 2:
            left = box.bottom + baseline[1]
            right = left + baseline[0] * (box.right - box.left)
            ends = [(box.left, geometry.pixel(left)), (box.right, geometry.pixel(right))]
            geometry.set_shape(line, [], ends)


def _words(element: Element) -> Iterator[WordText]:
    """The words that are marked, and any bare text between them."""
    if _classes(element) & _WORDS:
        percent = geometry.numbers_in(_properties(element).get("x_wconf", ""))
        confidence = min(max(percent[0] / 100, 0), 1) if percent else None
        yield WordText(_word_text(element), _box(element), confidence, element.get("id", ""))
    elif not any(_classes(child) & _WORDS for child in element.iterdescendants("{*}*")):
        yield from map(WordText, "".join(element.itertext("{*}*")).split())
    else:
        yield from map(WordText, (element.text or "").split())
        for child in element:
            if isinstance(child.tag, str):
                yield from _words(child)
            yield from map(WordText, (child.tail or "").split())


def _word_text(word: Element) -> str:
    def pieces(element: Element) -> Iterator[str]:
        yield (element.text or "").strip()
        for child in element:
            if not _is_aside(child):
                yield from pieces(child)
            yield (child.tail or "").strip()

    return " ".join("".join(pieces(word)).split())


def _is_aside(element: Element) -> bool:
    """A comment, or the readings that an engine rejected and lists inside the word."""
    if local_name(element) in ("", "del"):
        return True
    return bool(element.get("id", "").startswith(("lstm_choices", "timestep", "symbol")))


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
    body = add(root, "body", "")
    image = re.sub(r'["\\]', r"\\\g<0>", layout.image_name(item))
    for number, (page, regions) in enumerate(layout.pages(item.document)):
        whole = geometry.box_of(0, 0, page.width, page.height)
        more = [f"ppageno {number}", f'image "{image}"' if image else ""]
        page_element = _add(body, "div", "ocr_page", whole, *more)
        for region in regions:
            paragraph = _add(page_element, "p", "ocr_par", layout.box_or_none(region))
            for line in region.lines:
                _write_line(paragraph, item.document.text, line)
    data: bytes = etree.tostring(root, encoding="UTF-8", doctype="<!DOCTYPE html>")
    return data + b"\n"


def _write_line(paragraph: Element, text: str, line: Line) -> None:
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


def _add(
    parent: Element, tag: str, kind: str, box: Box | None, *properties: str, text: str = ""
) -> Element:
    """Its text is never None: HTML parsers do not understand a tag that closes itself."""
    bbox = f"bbox {box.left} {box.top} {box.right} {box.bottom}" if box else ""
    title = "; ".join(filter(None, (bbox, *properties)))
    element = add(parent, tag, text, **{"class": kind, "title": title or None})
    element.tail = "\n"
    return element
