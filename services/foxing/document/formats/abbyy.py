"""ABBYY FineReader XML, versions 6 to 10."""

from collections.abc import Iterator
from itertools import groupby

from foxing.document.builder import DocumentBuilder, WordText, enclosing
from foxing.document.formats import UnknownFormat, geometry
from foxing.document.formats.markup import Element, number
from foxing.v1.document_pb2 import Box, Document


def read(root: Element, dpi: float | None) -> Document:
    if root.find("{*}page") is None:
        raise UnknownFormat("its root element is <document>, but it has none of ABBYY's pages")
    builder = DocumentBuilder()
    for page in root.iterchildren("{*}page"):
        builder.add_page(*(geometry.pixel(number(page, side) or 0) for side in ("width", "height")))
        for paragraph in page.iter("{*}par"):
            builder.add_region()
            for line in paragraph.iterchildren("{*}line"):
                _add_line(builder, line)
    return builder.build()


def _add_line(builder: DocumentBuilder, element: Element) -> None:
    # Characters that lie deeper belong to the readings that were rejected.
    characters = element.findall("{*}formatting/{*}charParams") or element.findall("{*}charParams")
    bare = "".join(part.text or "" for part in element.iterchildren("{*}formatting"))
    box = _box(element)
    line = builder.add_line(list(_words(characters)) or " ".join(bare.split()), box)
    if line and box and (height := number(element, "baseline")):
        ends = [(x, geometry.pixel(height)) for x in (box.left, box.right)]
        geometry.set_shape(line, [], ends)


def _character(element: Element) -> str:
    """It follows the rejected readings, where there are any."""
    return "".join([element.text or "", *(child.tail or "" for child in element)]).strip()


def _words(characters: list[Element]) -> Iterator[WordText]:
    for inked, run in groupby(characters, lambda element: bool(_character(element))):
        if not inked:
            continue
        letters = list(run)
        percents = [number(letter, "charConfidence") for letter in letters]
        known = [percent for percent in percents if percent is not None and 0 <= percent <= 100]
        yield WordText(
            " ".join("".join(map(_character, letters)).split()),
            enclosing(filter(None, map(_box, letters))),
            sum(known) / len(known) / 100 if known else None,
        )


def _box(element: Element) -> Box | None:
    return geometry.box_of(*(number(element, side) or 0 for side in "ltrb"))
