"""An engine in one class. Install it beside Foxing, then: foxing engines check example"""

import csv
import itertools
import os
import shutil
import subprocess

from foxing.document.builder import DocumentBuilder, WordText
from foxing.errors import BadItem, WrongCall
from foxing.recognize.engine import PageImage
from foxing.runtime import plugins
from foxing.v1.document_pb2 import Box, Document


class ExampleEngine:
    """Runs the tesseract command on each page."""

    class Options(plugins.Options):
        model: str = "eng"

    version = "1.0"

    def __init__(self, options: Options) -> None:
        if not shutil.which("tesseract"):
            raise WrongCall("The example engine needs the tesseract command.")
        self.model = options.model

    def read(self, page: PageImage) -> Document:
        height, width = page.pixels.shape
        run = subprocess.run(
            ["tesseract", "-", "-", "-l", self.model, "--dpi", f"{page.dpi:.0f}", "tsv"],
            input=b"P5 %d %d 255\n" % (width, height) + page.pixels.tobytes(),
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            capture_output=True,
        )
        if run.returncode:
            raise BadItem(f"tesseract failed: {run.stderr.decode().strip()}")
        table = run.stdout.decode().splitlines()
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        builder = DocumentBuilder()
        builder.add_page(width, height)
        # Rows for blocks, paragraphs and lines have no text, so they part the lines' words.
        for are_words, group in itertools.groupby(rows, lambda row: row["level"] == "5"):
            if are_words:
                builder.add_line([_word(row) for row in group])
        return builder.build()


def _word(row: dict[str, str]) -> WordText:
    left, top, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
    box = Box(left=left, top=top, right=left + width, bottom=top + height)
    return WordText(row["text"].strip(), box, float(row["conf"]) / 100)
