"""Reads PAGE XML. A line's own text is trusted over its words' and its region's."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from foxing.document.builder import DocumentBuilder
from foxing.document.formats import geometry
from foxing.document.formats.markup import Element, confidence, local_name, number, one_line
from foxing.document.formats.mentions import Mention, add_entities, link_to
from foxing.v1.document_pb2 import Document, Line, Word

#: Transkribus marks entities in a line's `custom` attribute, under these names.
ENTITY_TAGS = {"person": "PER", "place": "LOC", "organization": "ORG"}

_CUSTOM_TAG = re.compile(r"(?<![\w-])([\w-]+) ?\{([^{}]*)\}")
_CUSTOM_VALUE = re.compile(r"\b(\w+):\s*([^;]*)")
_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")
_WIKIDATA = "http://www.wikidata.org/entity/"
# Matching a region's changed lines to its text takes time by the square of their number.
_MAX_LINES_TO_MATCH = 2000

# By their end and type, by which a mention that goes on in the next line is found.
_Mentions = defaultdict[tuple[int, str], list[Mention]]


def read(root: Element, dpi: float | None) -> Document:
    builder = DocumentBuilder()
    mentions: _Mentions = defaultdict(list)
    for page in root.iterchildren("{*}Page"):
        size = (number(page, side) or 0 for side in ("imageWidth", "imageHeight"))
        width, height = map(geometry.pixel, size)
        builder.add_page(width, height)
        pages = 1
        for region in _regions_in_order(page):
            # Foxing's own mark, for a document that has more pages than the format holds.
            index = dict(_custom(region)).get("page", {}).get("index", "")[:4]
            while index.isdecimal() and pages <= int(index):
                builder.add_page(width, height)
                pages += 1
            _add_region(builder, region, mentions)
    document = builder.build()
    add_entities(document, chain.from_iterable(mentions.values()))
    return document


def _is_region(element: Element) -> bool:
    name = local_name(element)
    return name.endswith("Region") or name == "TableCell"


def _regions_in_order(page: Element) -> Iterator[Element]:
    """Regions that the reading order omits follow their parent, or else all that it names."""
    ranks: dict[str, int] = {}
    for order in page.iterchildren("{*}ReadingOrder"):
        for name in _references(order):
            ranks.setdefault(name, len(ranks))

    def walk(parent: Element, inherited: int) -> Iterator[tuple[int, Element]]:
        for region in filter(_is_region, parent):
            rank = ranks.get(region.get("id", ""), inherited)
            yield rank, region
            yield from walk(region, rank)

    return (region for _, region in sorted(walk(page, len(ranks)), key=lambda pair: pair[0]))


def _references(group: Element) -> Iterator[str]:
    if name := group.get("regionRef"):
        yield name
    for member in sorted(group.iterchildren("{*}*"), key=_index):
        yield from _references(member)


def _index(element: Element) -> float:
    index = number(element, "index")
    return math.inf if index is None else index


def _custom(element: Element) -> Iterator[tuple[str, dict[str, str]]]:
    for name, values in _CUSTOM_TAG.findall(element.get("custom", "")):
        yield name, {key: _unescaped(value) for key, value in _CUSTOM_VALUE.findall(values)}


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)


def _equivalent(element: Element) -> Element | None:
    """Of several readings, the one with the lowest index is the main one."""
    return min(element.iterchildren("{*}TextEquiv"), key=_index, default=None)


def _own_text(element: Element) -> str:
    equivalent = _equivalent(element)
    if equivalent is None:
        return ""
    return str(equivalent.findtext("{*}Unicode") or equivalent.findtext("{*}PlainText") or "")


def _confidence(element: Element) -> float | None:
    equivalent = _equivalent(element)
    return None if equivalent is None else confidence(equivalent, "conf")


def _word_text(word: Element) -> str:
    return one_line(_own_text(word) or "".join(map(_own_text, word.iterchildren("{*}Glyph"))))


def _line_text(line: Element) -> str:
    words = filter(None, map(_word_text, line.iterchildren("{*}Word")))
    return one_line(_own_text(line)) or " ".join(words)


def _points(element: Element, child: str = "{*}Coords") -> geometry.Points:
    shape = element.find(child)
    if shape is None:
        return []
    # Before 2013, each point was an element.
    text = shape.get("points") or " ".join(f"{p.get('x')},{p.get('y')}" for p in shape)
    return geometry.points_of(text)


def _add_region(builder: DocumentBuilder, region: Element, mentions: _Mentions) -> None:
    structure = dict(_custom(region)).get("structure", {})
    role = structure.get("type") or region.get("type", "")
    box = geometry.box_around(_points(region))
    builder.add_region(box, "" if role == "paragraph" else role, region.get("id", ""))
    own_lines = list(filter(None, map(str.strip, _own_text(region).split("\n"))))
    lines = [(e, text) for e in region.iterchildren("{*}TextLine") if (text := _line_text(e))]
    if not lines and not _has_text_below(region):
        for text in own_lines:
            builder.add_line(text)
    for element, text in _lines_in_order(lines, own_lines):
        if line := _add_line(builder, element, text):
            _add_mentions(element, line, mentions)


def _has_text_below(region: Element) -> bool:
    return any(
        (text.text or "").strip()
        for child in filter(_is_region, region)
        for text in child.iter("{*}Unicode")
    )


def _lines_in_order(
    lines: list[tuple[Element, str]], region_lines: list[str]
) -> list[tuple[Element, str]]:
    """By their indexes, or else as in the region's text: some editors store them in any order."""
    if all(element.get("index") for element, _ in lines):
        return sorted(lines, key=lambda line: _index(line[0]))
    if len(lines) != len(region_lines) or len(lines) > _MAX_LINES_TO_MATCH:
        return lines
    unplaced: list[str | None] = [text for _, text in lines]
    ordered = []
    for wanted in region_lines:
        match = process.extractOne(
            wanted, unplaced, scorer=Levenshtein.normalized_similarity, score_cutoff=0.5
        )
        if match is None:
            return lines
        ordered.append(lines[match[2]])
        unplaced[match[2]] = None
    return ordered


def _add_line(builder: DocumentBuilder, element: Element, text: str) -> Line | None:
    outline, line_id = _points(element), element.get("id", "")
    if geometry.passed_over(builder, outline, line_id, text):
        return None
    line = builder.add_line(text, geometry.box_around(outline))
    assert line is not None
    line.source_id = line_id
    if (line_confidence := _confidence(element)) is not None:
        line.confidence = line_confidence
    geometry.set_shape(line, outline, _points(element, "{*}Baseline"))
    line.words.extend(_words(element, text, line.start))
    return line


def _words(line: Element, text: str, offset: int) -> list[Word]:
    """None at all unless they spell the line: correctors often leave the words as they were."""
    words, end = [], 0
    for element in line.iterchildren("{*}Word"):
        if not (word := _word_text(element)):
            continue
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return []
        end = start + len(word)
        words.append(
            Word(
                start=offset + start,
                end=offset + end,
                box=geometry.box_around(_points(element)),
                confidence=_confidence(element),
                source_id=element.get("id", ""),
            )
        )
    return words if end == len(text) else []


def _add_mentions(element: Element, line: Line, mentions: _Mentions) -> None:
    written = _own_text(element)
    indent = len(written) - len(written.lstrip())
    for name, values in _custom(element):
        kind = values.get("type") if name == "entity" else ENTITY_TAGS.get(name)
        offset, length = values.get("offset", "")[:9], values.get("length", "")[:9]
        if not (kind and offset.isdecimal() and length.isdecimal()):
            continue
        start = line.start + max(int(offset) - indent, 0)
        end = min(line.start + int(offset) - indent + int(length), line.end)
        wikidata = values.get("wikiData", "")
        link = link_to(values.get("ref", wikidata and _WIKIDATA + wikidata), values.get("key", ""))
        continued = values.get("continued") == "true" and start == line.start
        if continued and (earlier := mentions[start - 1, kind]):
            first = earlier.pop()
            start, link = first.start, first.link or link
        mentions[end, kind].append(Mention(start, end, kind, link))
