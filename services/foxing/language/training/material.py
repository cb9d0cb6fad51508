"""The misread texts that the shipped networks learn from."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from google.protobuf.json_format import ParseDict

from foxing.document.edits import distance
from foxing.language.misreadings import Chances
from foxing.language.stored import LANGUAGES
from foxing.language.training.noise import Misreader
from foxing.language.training.oddities import estranged
from foxing.language.training.readings import Reading
from foxing.language.training.texts import Sheet
from foxing.v1.document_pb2 import Document

#: Error rates. Text that is past correcting is only for the estimate to learn from.
USUAL, HOPELESS = (0.002, 0.14), (0.08, 0.35)


def real_readings(path: Path) -> list[Reading]:
    """From scripts/rebuild-readings, less the pages that were worn past reading."""
    rows = map(json.loads, path.read_text().splitlines())
    readings = [
        Reading(**row | {"document": ParseDict(row["document"], Document())}) for row in rows
    ]
    return [
        each
        for each in readings
        if distance(each.reference, each.document.text) < 0.5 * len(each.reference)
    ]


def drawn_readings(
    sheets: Sequence[Sheet], chances: Chances, seeds: range, rates: tuple[float, float] = USUAL
) -> Iterator[Reading]:
    """Each is one to four sheets that follow each other, misread at random."""
    misread = Misreader(chances, rates)
    for number in seeds:
        chance = random.Random(number)
        language = LANGUAGES[number % len(LANGUAGES)]
        own = [sheet for sheet in sheets if sheet.language == language]
        first = chance.randrange(len(own))
        chosen = own[first : first + chance.choice((1, 1, 1, 2, 4))]
        lines = [line for sheet in chosen for line in sheet.lines]
        if chance.random() < 0.2:
            lines = lines[: chance.randint(2, 12)]
        if chance.random() < 0.2:
            lines.insert(len(lines) // 2, chance.choice(chance.choice(sheets).lines))
        reference = estranged("\n".join(lines), language, chance)
        yield Reading(language, reference, Document(text=misread(reference, chance)))
