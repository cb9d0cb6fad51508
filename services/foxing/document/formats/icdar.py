"""An alignment in the form of the ICDAR post-OCR competitions: three lines, padded with `@`."""

from foxing.document.alignments import Kind, stretches
from foxing.v1.item_pb2 import Item
from foxing.v1.score_pb2 import Alignment


def write_icdar(item: Item) -> bytes:
    """An item without a reference has nothing to stand over."""
    alone = Alignment(output=item.document.text)
    return padded(item.alignment if item.HasField("alignment") else alone)


def padded(alignment: Alignment) -> bytes:
    """Output that was left unaligned stands over `#`, the form's mark for no ground truth."""
    output, reference = [], []
    for stretch in stretches(alignment):
        width = max(len(stretch.reference), len(stretch.output))
        output.append(stretch.output.ljust(width, "@"))
        pad = "#" if stretch.kind is Kind.UNALIGNED else "@"
        reference.append(stretch.reference.ljust(width, pad))
    rows = {
        "[OCR_toInput]": "".join(stretch.output for stretch in stretches(alignment)),
        "[OCR_aligned]": "".join(output),
        "[ GS_aligned]": "".join(reference),
    }
    on_one_line = str.maketrans(dict.fromkeys("\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029", " "))
    return "".join(
        f"{name} {text.translate(on_one_line)}\n" for name, text in rows.items()
    ).encode()
