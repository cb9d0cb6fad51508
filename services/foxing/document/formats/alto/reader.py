"""Reads ALTO 1 to 4, with or without a namespace."""

from collections.abc import Iterator

from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.formats import geometry
from foxing.document.formats.markup import Element, confidence, local_name, number, one_line
from foxing.document.formats.mentions import Mention, add_entities, link_to
from foxing.document.reading import HYPHENS, SOFT_HYPHEN, ReadingText
from foxing.v1.document_pb2 import Box, Document, Word

ASSUMED_DPI = 300
_BLOCKS = ("{*}TextBlock", "{*}ComposedBlock", "{*}Illustration", "{*}GraphicalElement")
_UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}


def read(root: Element, dpi: float | None) -> Document:
    return AltoReader(root, dpi).document


class AltoReader:
    """`strings` and `tags` pair the words and mentions of `document` with their elements."""

    def __init__(self, root: Element, dpi: float | None) -> None:
        self._builder = DocumentBuilder()
        self._scale = self._pixels_per_unit(root, dpi)
        self.strings: list[tuple[Element, Word]] = []
        self._roles = _labels(root, "{*}OtherTag", "{*}LayoutTag", "{*}StructureTag")
        order = dict.fromkeys(_stated_order(root) or _chained_order(root))
        self._ranks = {name: rank for rank, name in enumerate(order)}
        for page in root.iter("{*}Page"):
            self._add_page(page)
        self.document = self._builder.build()
        self.tags = list(self._mentions(root))
        add_entities(self.document, (mention for _, mention in self.tags))

    def _pixels_per_unit(self, root: Element, dpi: float | None) -> float:
        unit = (root.findtext("{*}Description/{*}MeasurementUnit") or "").strip().lower()
        if unit not in _UNITS_PER_INCH:
            return 1
        if not dpi:
            self._builder.warn(f"boxes are in {unit}; {ASSUMED_DPI} dpi was assumed")
        return (dpi or ASSUMED_DPI) / _UNITS_PER_INCH[unit]

    def _add_page(self, page: Element) -> None:
        width, height = (number(page, side) or 0 for side in ("WIDTH", "HEIGHT"))
        self._builder.add_page(*(geometry.pixel(side * self._scale) for side in (width, height)))
        for block in sorted(page.iter("{*}TextBlock"), key=self._rank):
            tags = block.get("TAGREFS", "").split()
            role = next((self._roles[tag] for tag in tags if tag in self._roles), "")
            box = self._box(block) or geometry.box_around(self._outline(block))
            self._builder.add_region(box, role, block.get("ID", ""))
            for line in sorted(block.iter("{*}TextLine"), key=self._inner_rank):
                self._add_line(line)

    def _own_rank(self, element: Element) -> int:
        return self._ranks.get(element.get("ID"), len(self._ranks))

    def _inner_rank(self, element: Element) -> int:
        return min(map(self._own_rank, element.iter("{*}*"))) if self._ranks else 0

    def _rank(self, block: Element) -> int:
        """The reading order may name a block, the block around it, or anything inside it."""
        return min(self._inner_rank(block), *map(self._own_rank, block.iterancestors()))

    def _add_line(self, element: Element) -> None:
        strings = [s for s in element.iterchildren("{*}String") if s.get("CONTENT", "").strip()]
        if not strings:
            return
        words = [
            WordText(
                one_line(string.get("CONTENT")),
                self._box(string),
                confidence(string, "WC"),
                string.get("ID", ""),
            )
            for string in strings
        ]
        words[-1] = self._with_hyphen(words[-1], strings[-1], element.find("{*}HYP"))
        outline, line_id = self._outline(element), element.get("ID", "")
        if outline and geometry.passed_over(
            self._builder, outline, line_id, " ".join(word.text for word in words)
        ):
            return
        line = self._builder.add_line(words, self._box(element) or geometry.box_around(outline))
        assert line is not None
        line.source_id = line_id
        baseline = geometry.points_of(element.get("BASELINE", ""), self._scale)
        # Before version 4.2, it is one height.
        if line.HasField("box") and not baseline and (height := number(element, "BASELINE")):
            level = geometry.pixel(height * self._scale)
            baseline = [(line.box.left, level), (line.box.right, level)]
        geometry.set_shape(line, outline, baseline)
        self.strings += zip(strings, line.words, strict=True)

    def _with_hyphen(self, word: WordText, string: Element, hyphen: Element | None) -> WordText:
        """Give a line's last word the hyphen that was printed after it, once."""
        marked = hyphen is not None or string.get("SUBS_TYPE") == "HypPart1"
        if not marked or word.text[-1] in HYPHENS:
            return word
        mark = "" if hyphen is None else hyphen.get("CONTENT", "")
        if hyphen is not None and word.box is not None:
            right = (number(hyphen, "HPOS") or 0) + (number(hyphen, "WIDTH") or 0)
            word.box.right = max(word.box.right, geometry.pixel(right * self._scale))
        mark = mark if len(mark) == 1 and mark in HYPHENS else "-"
        return word._replace(text=word.text.removesuffix(SOFT_HYPHEN) + mark)

    def _box(self, element: Element) -> Box | None:
        left, top = number(element, "HPOS"), number(element, "VPOS")
        width, height = number(element, "WIDTH"), number(element, "HEIGHT")
        if left is None or top is None or width is None or height is None:
            return None
        scale = self._scale
        return geometry.box_of(
            left * scale, top * scale, (left + width) * scale, (top + height) * scale
        )

    def _outline(self, element: Element) -> geometry.Points:
        if not len(element) or local_name(element[0]) == "String":
            return []
        polygon = element.find("{*}Shape/{*}Polygon")
        return [] if polygon is None else geometry.points_of(polygon.get("POINTS", ""), self._scale)

    def _mentions(self, root: Element) -> Iterator[tuple[Element, Mention]]:
        """Neighbouring strings that refer to one tag are one mention."""
        tags = {tag.get("ID"): tag for tag in root.iterfind("{*}Tags/{*}NamedEntityTag")}
        if not tags:
            return
        text = self.document.text
        growing: dict[str, tuple[int, int]] = {}
        for string, word in [*self.strings, (root, Word())]:
            names = [name for name in string.get("TAGREFS", "").split() if name in tags]
            for name in [name for name in growing if name not in names]:
                tag, (start, end) = tags[name], growing.pop(name)
                # A string may hold more than the mention, such as a comma after it.
                label = tag.get("LABEL", "")
                reading = ReadingText(text[start:end])
                if label and (found := reading.text.replace("\n", " ").find(label)) >= 0:
                    first, last = reading.printed_span(found, found + len(label))
                    start, end = start + first, start + last
                identifier = tag.findtext("{*}XmlData/{*}identifier") or ""
                link = link_to(tag.get("URI", ""), identifier, tag.get("DESCRIPTION", ""))
                yield tag, Mention(start, end, tag.get("TYPE") or label, link)
            for name in names:
                growing[name] = (growing.get(name, (word.start,))[0], word.end)


def _stated_order(root: Element) -> list[str]:
    references = root.iterfind("{*}ReadingOrder//{*}ElementRef")
    return [name for reference in references for name in reference.get("REF", "").split()]


def _chained_order(root: Element) -> list[str]:
    """Before version 4.3, a block could only name the next. Chains go as their first blocks do."""
    blocks = [block for block in root.iter(*_BLOCKS) if block.get("ID")]
    following = {block.get("ID"): block.get("IDNEXT") for block in blocks}
    if not (named := set(following.values()) - {None}):
        return []
    # A block that holds others would give them all its own rank, unless it is part of a chain.
    holders = {b.get("ID") for b in blocks if local_name(b) == "ComposedBlock"}
    order: dict[str, None] = {}
    for first in following:
        name = None if first in named or (first in holders and not following[first]) else first
        while name and name in following and name not in order:
            order[name] = None
            name = following[name]
    return list(order)


def _labels(root: Element, *kinds: str) -> dict[str, str]:
    return {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iter(*kinds)}
