"""Reads hOCR. Text inside a page is kept, whether or not it is marked as lines and words."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats import UnknownFormat, geometry
from foxing.document.formats.markup import Element, local_name
from foxing.v1.document_pb2 import Box, Document

_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line"}
# Tesseract gives these to lines. By the standard they may also hold lines.
_LINES_OR_REGIONS = {"ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat", "ocr_pageno"}
_INLINE = _WORDS | {
    *("ocr_cinfo", "ocrx_cinfo", "ocr_glyph", "ocr_glyphs", "ocr_dropcap", "ocr_math", "ocr_chem")
}
_BREAKS = {"br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
_PROPERTY = re.compile(r'(\w+)((?:"[^"]*"|[^;])*);?')

# A marked word, bare text, or None for a line break.
_Piece = WordText | str | None


def read(root: Element, dpi: float | None) -> Document:
    if not any(name.startswith("ocr") for e in root.iter("{*}*") for name in _classes(e)):
        raise UnknownFormat("it is HTML without the classes of hOCR")
    builder = DocumentBuilder()
    _add_children(builder, root, marked=False)
    return builder.build()


def _classes(element: Element) -> set[str]:
    return set((element.get("class") or "").split())


def _properties(element: Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title") or ""))


def _box(element: Element) -> Box | None:
    properties = _properties(element)
    points = geometry.points_of(properties.get("bbox", ""))
    if len(points) == 2:
        return geometry.box_of(*points[0], *points[1])
    return geometry.box_around(geometry.points_of(properties.get("poly", "")))


def _add_children(builder: DocumentBuilder, parent: Element, marked: bool) -> None:
    """`marked` says that some element around it is hOCR's, so that bare text was on the page."""
    bare: list[_Piece] = [parent.text or ""]
    for element in _in_order(parent):
        if _is_layout(element) or _holds_layout(element):
            _add_lines(builder, bare if marked else [])
            bare = []
            _add_element(builder, element, marked)
        else:
            bare += _pieces(element)
        bare.append(element.tail or "")
    _add_lines(builder, bare if marked else [])


def _add_element(builder: DocumentBuilder, element: Element, marked: bool) -> None:
    classes, box = _classes(element), _box(element)
    if "ocr_page" in classes:
        builder.add_page(*((box.right, box.bottom) if box else ()))
    is_line = classes & _LINES or not _holds_layout(element)
    if _is_layout(element) and not (is_line and classes & (_LINES | _LINES_OR_REGIONS)):
        builder.add_region(box, source_id=element.get("id", ""))
    if is_line:
        _add_lines(builder, _pieces(element), element)
    else:
        _add_children(builder, element, marked or _is_layout(element))


def _in_order(parent: Element) -> list[Element]:
    """As they stand, unless each of them states its place."""
    children = list(parent)
    places = [geometry.numbers_in(_properties(child).get("order", "")) for child in children]
    if not all(places):
        return children
    return [child for _, child in sorted(zip(places, children, strict=True), key=itemgetter(0))]


def _is_layout(element: Element) -> bool:
    return any(name.startswith(("ocr_", "ocrx_")) for name in _classes(element) - _INLINE)


def _holds_layout(element: Element) -> bool:
    return any(map(_is_layout, element.iterdescendants("{*}*")))


def _add_lines(
    builder: DocumentBuilder, pieces: Iterable[_Piece], element: Element | None = None
) -> None:
    """If they make one line, it has the box of `element`."""
    unbroken = element is not None and bool(_classes(element) & _LINES)
    if unbroken:
        pieces = (" " if piece is None else piece for piece in pieces)
    runs = (list(run) for is_break, run in groupby(pieces, lambda p: p is None) if not is_break)
    lines = list(filter(None, map(_line_content, runs)))
    if element is None or len(lines) != 1:
        for content in lines:
            builder.add_line(content)
    elif line := builder.add_line(lines[0], box := _box(element)):
        line.source_id = element.get("id", "")
        if box:
            geometry.set_shape(line, [], _baseline(element, box))


def _line_content(pieces: list[_Piece]) -> str | list[WordText]:
    words: list[WordText] = []
    for kind, run in groupby(pieces, type):
        if kind is str:
            words += map(WordText, "".join(map(str, run)).split())
        else:
            words += (word for word in run if isinstance(word, WordText))
    marked = any(isinstance(piece, WordText) for piece in pieces)
    return words if marked else " ".join(word.text for word in words)


def _baseline(element: Element, box: Box) -> geometry.Points:
    """Its ends. It is a polynomial, measured from the box's bottom left corner."""
    terms = geometry.numbers_in(_properties(element).get("baseline", ""))
    if not 0 < len(terms) <= 4:
        return []
    rise = sum(term * (box.right - box.left) ** power for power, term in enumerate(terms[::-1]))
    return [
        (box.left, geometry.pixel(box.bottom + terms[-1])),
        (box.right, geometry.pixel(box.bottom + rise)),
    ]


def _pieces(element: Element) -> Iterator[_Piece]:
    if _classes(element) & _WORDS:
        percent = geometry.numbers_in(_properties(element).get("x_wconf", ""))
        confidence = min(max(percent[0] / 100, 0), 1) if percent else None
        yield WordText(_word_text(element), _box(element), confidence, element.get("id", ""))
    elif not _is_aside(element):
        name = local_name(element)
        edge: list[_Piece] = [None] if name in _BREAKS else [" "] if name in ("td", "th") else []
        yield from edge
        yield element.text or ""
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield from edge


def _word_text(word: Element) -> str:
    def pieces(element: Element) -> Iterator[str]:
        yield (element.text or "").strip()
        for child in element:
            if not _is_aside(child):
                yield from pieces(child)
            yield (child.tail or "").strip()

    return " ".join("".join(pieces(word)).split())


def _is_aside(element: Element) -> bool:
    """A comment, a script, or the readings that an engine rejected."""
    if local_name(element) in ("", "del", "script", "style"):
        return True
    return bool(element.get("id", "").startswith(("lstm_choices", "timestep", "symbol")))
