"""Writes events as ACE 2005 has them: a .sgm file of the text, and an .apf.xml of offsets."""

import re
from bisect import bisect_left
from xml.sax.saxutils import escape

from lxml import etree

from foxing.document.events import TRIGGER
from foxing.document.formats.markup import serialize, writable
from foxing.v1.document_pb2 import Document


def write_apf(name: str, document: Document) -> tuple[bytes, bytes]:
    """The two files. Their offsets count `&amp;` as five characters."""
    text = document.text
    added = [match.start() for match in re.finditer("[&<>]", text) for _ in escape(match[0])[1:]]
    root = etree.Element("source_file", URI=f"{name}.sgm")
    parent = etree.SubElement(root, "document", DOCID=name)
    for number, event in enumerate(document.events, 1):
        kind, _, subtype = event.type.partition(".")
        element = etree.SubElement(parent, "event", ID=f"EV{number}", TYPE=kind, SUBTYPE=subtype)
        mention = etree.SubElement(element, "event_mention", ID=f"EV{number}-1")
        for argument in event.arguments:
            if argument.role == TRIGGER:
                holder = etree.SubElement(mention, "anchor")
            else:
                part = etree.SubElement(mention, "event_mention_argument", ROLE=argument.role)
                holder = etree.SubElement(part, "extent")
            start, end = (at + bisect_left(added, at) for at in (argument.start, argument.end))
            marked = etree.SubElement(holder, "charseq", START=str(start), END=str(end - 1))
            marked.text = writable(escape(text[argument.start : argument.end]))
    return f"<DOC>{escape(text)}</DOC>".encode(), serialize(root)
