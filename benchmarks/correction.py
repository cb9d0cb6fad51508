"""What post-correction repairs, what it harms and what it costs, on sets it was not trained on."""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.measure import FOXING, corpora, measure, print_table
from benchmarks.ocr_pairs import Pair, bln600, cis_book, hipe_chunks, hipe_test, pec_letters
from benchmarks.pages import benchmark_pages
from foxing.api.run_folder import stored_items
from foxing.api.stages import correct_stage
from foxing.api.train_corrector import Page, trained
from foxing.correct.channel.mender import Mender
from foxing.document.corrections import changed_text
from foxing.document.edits import distance
from foxing.document.formats.corpus import read_table
from foxing.extract.entities import EntityFinder
from foxing.language.misreadings import chances_in
from foxing.language.model import LanguageModel
from foxing.score.entities.matching import Labelled, Tally
from foxing.v1.document_pb2 import Document
from foxing.v1.item_pb2 import Item, Request

_TYPES = ("PER", "LOC", "ORG")
_HEADS = ("Texts", "CER", "After", "Removed", "Worse", "Removed, strict", "Removed, letters")


def letters(text: str) -> str:
    """Small letters and figures with single spaces, much as the competition's scorer counts."""
    text = text.lower()
    for old, new in {"ß": "ss", "œ": "oe", "aͤ": "ä", "oͤ": "ö", "uͤ": "ü", "¬\n": ""}.items():
        text = text.replace(old, new)
    return " ".join(re.split(r"[\W_]+", text)).strip()


def counted(pair: Pair, corrected: str) -> Counter[str]:
    (before, length), after = pair.errors(), pair.errors(corrected)[0]
    counts = Counter(texts=1, length=length, before=before, after=after, worse=int(after > before))
    for when, text in (("before", pair.ocr), ("after", corrected)):
        counts[f"strict {when}"] = pair.errors(text, "strict")[0]
        counts[f"letters {when}"] = distance(letters(pair.reference), letters(text))
    return counts


def row(name: str, counts: Counter[str]) -> list[object]:
    def removed(kind: str) -> str:
        return f"{1 - counts[f'{kind}after'] / counts[f'{kind}before']:.1%}"

    rates = (f"{counts[when] / counts['length']:.2%}" for when in ("before", "after"))
    worse = f"{counts['worse']} ({counts['worse'] / counts['texts']:.1%})"
    return [
        name,
        counts["texts"],
        *rates,
        removed(""),
        worse,
        removed("strict "),
        removed("letters "),
    ]


def own_pages(run: Path) -> Iterable[Pair]:
    references = {page.name: page.reference for page in benchmark_pages()}
    for item in stored_items(run):
        yield Pair("data/pages, default engine", "", item.document.text, references[item.name])


def shipped(pairs: Iterable[Pair]) -> dict[str, Counter[str]]:
    stage = correct_stage().build()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        item = Item(document=Document(text=pair.ocr), request=Request(language=pair.language))
        stage(item)
        totals[pair.collection].update(counted(pair, item.document.text))
    return totals


def accuracy() -> None:
    totals = shipped(hipe_test())
    totals["**All**"] = sum(totals.values(), Counter())
    print_table(("HIPE-OCRepair test", *_HEADS), (row(*each) for each in totals.items()))


def others(pages_run: Path | None) -> None:
    pairs = [*bln600("test"), *cis_book("Grenzboten"), *pec_letters()]
    pairs += own_pages(pages_run) if pages_run else ()
    print_table(("Set", *_HEADS), (row(*each) for each in shipped(pairs).items()))


def training() -> None:
    """Trained on a collection's other pages, with their transcriptions and without."""
    book = [pair for pair in cis_book("Grenzboten") if "tess" in pair.collection]
    splits = [
        (list(hipe_chunks("overproof-combined", "train")), _named(hipe_test(), "overproof")),
        (book[:70], book[70:]),
    ]
    rows = []
    for known, unseen in splits:
        menders = {"shipped": Mender.shipped(unseen[0].language)}
        for name, pages in {
            "trained on its OCR": [Page(pair.ocr) for pair in known],
            "and on its transcriptions": [Page(pair.ocr, pair.reference) for pair in known],
        }.items():
            arrays, report = trained(pages, unseen[0].language)
            menders[name] = Mender(
                LanguageModel(arrays), chances_in(arrays), None, report.threshold
            )
        for name, mender in menders.items():
            texts = (changed_text(pair.ocr, mender.changes(pair.ocr)) for pair in unseen)
            counts = sum(map(counted, unseen, texts), Counter())
            rows.append(row(f"{unseen[0].collection}, {name}", counts))
    print_table(("Set and model", *_HEADS), rows)


def _named(pairs: Iterable[Pair], name: str) -> list[Pair]:
    return [pair for pair in pairs if pair.collection.startswith(name)]


def entities(split: str) -> None:
    """The gold mentions move with the corrections, and are matched by their characters."""
    stage, find, rows = correct_stage().build(), EntityFinder("default", {}), []
    for language in ("de", "fr", "en"):
        folder = corpora() / "entities" / "hipe2022" / "hipe2020" / language
        tallies = [[Tally(strict=strict) for strict in (True, False)] for _ in range(2)]
        changes = 0
        for article in read_table(next(folder.glob(f"*-{split}-*"))).articles:
            item = Item(document=article.document(), request=Request(language=language))
            stage(item)
            changes += len(item.document.corrections)
            for gold, both in zip((article.document(), item.document), tallies, strict=True):
                found = Document(text=gold.text)
                find(found, language)
                for tally in both:
                    tally.add(_mentions(gold), _mentions(found))
        scores = (
            f"{tally.micro().f1:.3f}" for pair in zip(*tallies, strict=True) for tally in pair
        )
        rows.append((language, changes, *scores))
    print_table((f"HIPE-2020 {split}", "Changes", "Strict F1", "After", "Fuzzy F1", "After"), rows)


def _mentions(document: Document) -> Sequence[Labelled]:
    return [Labelled(e.start, e.end, "", (e.type,)) for e in document.entities if e.type in _TYPES]


def speed() -> None:
    """Both stages' CPU time in one run, as each page's provenance records it."""
    with tempfile.TemporaryDirectory() as scratch:
        scans, out = Path(scratch, "scans"), Path(scratch, "out")
        scans.mkdir()
        for index, page in enumerate(benchmark_pages()):
            (scans / f"{index}{page.image.suffix}").write_bytes(page.image.read_bytes())
        measure(
            [*FOXING, "run", scans, "--out", out, "--steps", "text", "--correct", "--workers", 1]
        )
        done = [item for item in stored_items(out) if item.quality.language in ("de", "en", "fr")]
        seconds: Counter[str] = Counter()
        for item in done:
            seconds.update({record.stage: record.cpu_seconds for record in item.provenance})
        page = Path(scratch, "page.txt")
        page.write_text(_named(hipe_test(), "overproof")[0].ocr[:2000], "utf-8")
        command = measure([*FOXING, "correct", page, "--lang", "en"])
    print_table(
        ("Measure", "Value"),
        [
            (f"Recognition of {len(done)} pages, CPU s", f"{seconds['recognize']:.1f}"),
            ("Their correction, loading included, CPU s", f"{seconds['correct']:.1f}"),
            ("Correction against recognition", f"{seconds['correct'] / seconds['recognize']:.2f}"),
            ("`foxing correct` on 2,000 characters, CPU s", f"{command.cpu_seconds:.2f}"),
            ("Its peak memory, MB", f"{command.peak_megabytes:.0f}"),
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("accuracy", "others", "entities", "training", "speed"))
    parser.add_argument("--pages-run", type=Path, help="from benchmarks.quality, to correct too")
    parser.add_argument("--split", default="test", help="of HIPE-2020")
    arguments = parser.parse_args()
    {
        "accuracy": accuracy,
        "others": lambda: others(arguments.pages_run),
        "entities": lambda: entities(arguments.split),
        "training": training,
        "speed": speed,
    }[arguments.part]()
