"""`foxing compare` beside jiwer and dinglehopper, and anchored alignment at length and shuffled.

FOXING_DINGLEHOPPER names the Python of an environment that has dinglehopper.
"""

import gzip
import json
import os
import random
import re
import sys
import tempfile
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks.measure import FOXING, corpora, measure, print_table
from foxing.align.aligner import align
from foxing.document.alignments import differences
from foxing.document.projection import Projection
from foxing.v1.score_pb2 import METHOD_ANCHORED, Alignment

_READ = "import sys; a, b = (open(p, encoding='utf-8').read() for p in sys.argv[1:]); "
JIWER = _READ + "import jiwer; print(jiwer.cer(a, b), jiwer.wer(a, b))"
# Its two rates alone. Its command also builds a report, which takes longer still.
DINGLEHOPPER = _READ + (
    "import dinglehopper as d; "
    "print(d.character_error_rate(a, b), d.word_error_rate(*(list(d.words(t)) for t in (a, b))))"
)


def matched_pairs(alignment: Alignment) -> dict[int, int]:
    pairs: dict[int, int] = {}
    for block in alignment.blocks:
        done, output_done = block.reference_start, block.output_start
        last = (block.reference_end, 0, block.output_end, 0)
        for start, end, output_start, output_end in (*differences(block), last):
            pairs.update(zip(range(done, start), range(output_done, output_start), strict=True))
            done, output_done = end, output_end
    return pairs


def recovered_share(references: list[str], outputs: list[str]) -> float:
    """The share of the exact alignment's pairs found again with the paragraphs shuffled."""
    order = random.Random(0).sample(range(len(outputs)), len(outputs))
    starts = [0, *accumulate(map(len, outputs))]
    origins = [place for index in order for place in range(starts[index], starts[index + 1])]
    reference, shuffled = "".join(references), "".join(outputs[index] for index in order)
    wanted = matched_pairs(align(reference, "".join(outputs), "kami"))
    found = matched_pairs(align(reference, shuffled, "kami", METHOD_ANCHORED))
    return sum(wanted.get(at) == origins[place] for at, place in found.items()) / len(wanted)


def paragraphs_of(reference: str, output: str) -> tuple[list[str], list[str]]:
    """The corpus has no line ends, so a paragraph is the sentences that pass 400 characters."""
    projection = Projection(align(reference, output, "kami"), reference, output)
    cuts = [(0, 0)]
    for match in re.finditer(r".{400}.*?\. ", reference):
        cuts += [
            (match.end(), end) for _, end in projection.to_output(match.end() - 1, match.end())
        ]
    spans = list(pairwise(cuts))
    return (
        [reference[start : end - 1] + "\n" for (start, _), (end, _) in spans],
        [output[start : end - 1] + "\n" for (_, start), (_, end) in spans],
    )


def main() -> None:
    with gzip.open(corpora() / "ocr-pairs/icdar2017/en_monograph.jsonl.gz") as file:
        records = sorted(map(json.loads, file), key=lambda record: len(record["gs_aligned"]))
    page, book = (
        [record[side].replace("@", "") for side in ("gs_aligned", "ocr_aligned")]
        for record in (records[len(records) // 2], records[-1])
    )
    tools = {
        "Foxing": (*FOXING, "compare", "--json"),
        "jiwer": (sys.executable, "-c", JIWER),
        "dinglehopper": (os.environ["FOXING_DINGLEHOPPER"], "-c", DINGLEHOPPER),
    }
    with tempfile.TemporaryDirectory() as folder:

        def cost(command, texts):
            files = [Path(folder, "reference.txt"), Path(folder, "output.txt")]
            for path, text in zip(files, texts, strict=True):
                path.write_text(text, encoding="utf-8")
            return measure([*command, *files])

        rows = []
        for texts in (page, book):
            costs = {name: cost(command, texts) for name, command in tools.items()}
            for name, (seconds, _, megabytes) in costs.items():
                ratio = seconds / costs["Foxing"].cpu_seconds
                rows.append(
                    (
                        f"{len(texts[0]):,}",
                        name,
                        f"{seconds:.2f}",
                        f"{ratio:.1f}x",
                        round(megabytes),
                    )
                )
        print_table(("Characters", "Tool", "CPU seconds", "Against Foxing", "Peak MB"), rows)

        anchored = (*tools["Foxing"], "--method", "anchored")
        once, tenfold = (cost(anchored, [text * n for text in book]).cpu_seconds for n in (1, 10))
    print_table(
        ("Anchored alignment", "Measured"),
        [
            ("CPU seconds for the book", f"{once:.2f}"),
            ("For ten times the book", f"{tenfold:.2f} ({tenfold / once:.1f}x)"),
            (
                "Pairs found with paragraphs shuffled",
                f"{recovered_share(*paragraphs_of(*book)):.2%}",
            ),
        ],
    )


if __name__ == "__main__":
    main()
