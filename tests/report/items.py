"""Finished items, made without running an engine."""

import io

from PIL import Image

from foxing.align.stage import AlignStage
from foxing.document.blobs import blob_of_bytes
from foxing.document.builder import DocumentBuilder, WordText
from foxing.document.corrections import Change, apply_changes
from foxing.document.events import Arguments
from foxing.document.places import Places
from foxing.report.outputs import write_item, write_totals
from foxing.score.stage import ScoreStage
from foxing.v1.document_pb2 import Box
from foxing.v1.item_pb2 import Cause, Item


def done(name, text="low tide", reference=None, confidence=0.9, entities=(), flags=(), id="1"):
    """Each character is 10 pixels wide, and each line 20 high. `entities` are (type, text)."""
    builder = DocumentBuilder()
    builder.add_page(400, 200)
    for row, line in enumerate(text.split("\n")):
        words, left = [], 0
        for word in line.split(" "):
            box = Box(left=left, top=20 * row, right=left + 10 * len(word), bottom=20 * row + 20)
            words.append(WordText(word, box, confidence))
            left = box.right + 10
        builder.add_line(words)
    item = Item(id=id, name=name, document=builder.build(), flags=flags)
    item.provenance.add(stage="recognize", component="steady", version="2", cpu_seconds=0.5)
    for kind, mention in entities:
        start = item.document.text.index(mention)
        end = start + len(mention)
        places = Places(item.document)(start, end)
        item.document.entities.add(
            start=start, end=end, type=kind, text=mention, confidence=0.5, places=places
        )
    if reference is not None:
        item.reference.text = reference
        AlignStage()(item)
        ScoreStage()(item)
    return item


def estimated(item, cer, gain=0):
    item.estimated_cer = cer
    item.quality.low, item.quality.high, item.quality.gain = cer / 2, cer * 2, gain
    return item


def outbreak(name="gazette", uri="https://example.org/Q1"):
    """A corrected page with a date, a linked entity and an event."""
    item = done(name, "𝔄 Cholera at Leith\nsince tbe spring", entities=[("LOC", "Leith")])
    document = item.document
    document.date = "1832-02-17"
    apply_changes(document, [Change(26, 27, "h", 0.75)])
    document.entities[0].links.add(id="Q1", label="Port of Leith", uri=uri, confidence=0.75)
    document.entities[0].links.add(id="NIL")
    event = document.events.add(type="epidemic")
    event.arguments.append(Arguments(document)("disease", 2, 9, "cholera"))
    event.arguments.add(role="location", value="United Kingdom")
    return item


def scanned(item):
    preview = io.BytesIO()
    Image.new("L", (200, 100), 90).save(preview, "JPEG")
    item.scan.width, item.scan.height = 400, 200
    item.scan.preview.CopyFrom(blob_of_bytes(preview.getvalue()))
    return item


def failed(name, message="the image is truncated"):
    item = Item(id="1", name=name)
    item.failure.stage, item.failure.cause = "ingest", Cause.CAUSE_BAD_INPUT
    item.failure.message = message
    return item


def write_run(items, out, comparison=None):
    for item in items:
        if not item.HasField("failure"):
            write_item(item, out)
    write_totals(items, out, comparison)
    return out / "report.html"
