"""Parsing and writing XML safely: what the formats made of markup share."""

import codecs
import math
import re
from typing import TypeAlias

import webencodings
from lxml import etree

from foxing.document.formats.plain import decode
from foxing.errors import BadItem

Element: TypeAlias = etree._Element

SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"

_HTML_START = re.compile(rb"<html[\s>]", re.IGNORECASE)
_HTML_END = re.compile(rb"</html\s*>", re.IGNORECASE)
_DECLARED = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)=["']?([\w-]+)""", re.I)
# Editors that save with a byte-order mark leave the declaration as it was. .NET declares UTF-16
# in files of UTF-8.
_KNOWN_ENCODING = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|<\?xml[^<>]*(?i:utf-16)")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^<>]*\?>")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(data: bytes) -> Element:
    """Nothing outside `data` is ever opened, and a file that declares entities is refused."""
    if _KNOWN_ENCODING.match(data):
        data = codecs.BOM_UTF8 + _XML_DECLARATION.sub("", decode(data)).encode()
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)
    try:
        root = etree.fromstring(data.strip(b" \t\r\n\x1a"), parser)
    except etree.XMLSyntaxError as error:
        if limit := _limit_met(error.msg):
            raise BadItem(limit) from error
        # HTML need not be XML, but its parser would also accept a file that was cut off.
        if _HTML_START.search(data) and _HTML_END.search(data) and b"<!ENTITY" not in data:
            return _parse_html(data)
        advice = "; save it as UTF-8" if "encoding" in error.msg else ""
        raise BadItem(f"broken XML: {error.msg}{advice}") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise BadItem("it declares XML entities, which are refused; write their text out instead")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        if local_name(root) == "html":
            return _parse_html(data)
        raise BadItem(f"line {entity.sourceline} uses the external entity {entity.text}")
    return root


def _parse_html(data: bytes) -> Element:
    declared = _DECLARED.search(data)
    try:
        text, _ = webencodings.decode(data, declared[1].decode() if declared else "utf-8", "strict")
    except (UnicodeError, LookupError) as error:
        raise BadItem(f"its encoding is not the one that it declares ({error})") from error
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(text.encode(), parser)
    # At one of its limits this parser stops, and gives what it has so far.
    for fatal in parser.error_log.filter_from_fatals():
        raise BadItem(_limit_met(fatal.message) or f"broken HTML: {fatal.message}")
    if root is None:
        raise BadItem("it is HTML with nothing in it")
    return root


def _limit_met(message: str) -> str:
    """In the user's words. The parser's own messages name options that only programmers have."""
    if "Excessive depth" in message:
        return "its elements are nested over 256 deep"
    if "XML_PARSE_HUGE" in message or "huge text" in message:
        return "it has over 10 MB of text in one element or attribute; split that"
    return ""


def local_name(element: Element) -> str:
    """The tag without its namespace. Comments and processing instructions have none."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def number(element: Element, attribute: str) -> float | None:
    """None where the attribute is missing or is no finite number."""
    try:
        value = float(element.get(attribute, "").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def confidence(element: Element, attribute: str) -> float | None:
    value = number(element, attribute)
    if value is None or not 0 <= value <= 100:
        return None
    return value if value <= 1 else value / 100


def one_line(text: str) -> str:
    return text.replace("\r", " ").replace("\n", " ").strip()


def writable(text: str) -> str:
    """XML cannot hold most control characters. Each becomes one character, so offsets hold."""
    return _NOT_IN_XML.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def add(parent: Element, name: str, text: str | None = None, /, **attributes: object) -> Element:
    """Append a child in the parent's namespace. Attributes that are None are left out."""
    child = etree.SubElement(
        parent,
        parent.tag[: parent.tag.find("}") + 1] + name,
        {key: writable(str(value)) for key, value in attributes.items() if value is not None},
    )
    if text is not None:
        child.text = writable(text)
    return child


def serialize(root: Element, *, indent: bool = True) -> bytes:
    data: bytes = etree.tostring(
        root.getroottree(), xml_declaration=True, encoding="UTF-8", pretty_print=indent
    )
    return data
