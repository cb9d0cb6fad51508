"""Event detection: python -m benchmarks.events PART... [--work DIR].

docs/benchmarks/events.md gives the method. Models and OCR are kept in the work folder.
"""

import argparse
import functools
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import event_corpora
from benchmarks.event_corpora import HALVES, LANGUAGES, half, histo, written
from benchmarks.measure import FOXING, corpora, measure, print_table
from foxing.document.formats import read_document
from foxing.document.formats.corpus import read_annotated
from foxing.extract.events.finder import EventFinder
from foxing.extract.language import language_of
from foxing.score.events import TASKS, count_events, total
from foxing.v1.document_pb2 import Document

PAPER, DEFAULT = "daniel", "epidemic"


def found_in(documents: Sequence[Document], detector: str) -> list[Document]:
    find = EventFinder([detector])
    found = [Document(text=each.text, language=each.language) for each in documents]
    for document in found:
        find(document)
    return found


def _f1(pairs: Sequence[tuple[Document, Document]], task: str, exact: bool = False) -> str:
    return f"{total(count_events(*pair, exact=exact)[task] for pair in pairs).f1:.3f}"


def daniel(work: Path) -> None:
    detectors = {
        "Default": DEFAULT,
        "DAnIEL": PAPER,
        "DAnIEL, its authors' diseases": f"daniel,model={event_corpora.authors_pack(work)}",
        "CNN": event_corpora.daniel_cnn(work),
    }
    halves = {name: half(name) for name in HALVES}
    rows, by_language = [], []
    for label, detector in detectors.items():
        parts = {
            name: list(zip(documents, found_in(documents, detector), strict=True))
            for name, documents in halves.items()
            if label != "CNN" or name != "tuning"
        }
        if len(parts) > 1:
            parts["both"] = [pair for pairs in parts.values() for pair in pairs]
        for name, pairs in parts.items():
            counts = total(count_events(*pair)["identification"] for pair in pairs)
            rates = (f"{rate:.3f}" for rate in (counts.precision, counts.recall, counts.f1))
            classified = (_f1(pairs, "classification", exact) for exact in (False, True))
            rows.append([label, name, *rates, *classified])
        own = [[p for p in parts["held-out"] if p[0].language == code] for code in LANGUAGES]
        by_language.append([label, *(" / ".join(_f1(each, t) for t in TASKS) for each in own)])
    heads = ["Detector", "Half", "P", "R", "Identification F1", "Classification F1", "Exact"]
    print_table(heads, rows)
    print_table(["Held-out half", *LANGUAGES], by_language)
    print({name: (len(each), sum(bool(d.events) for d in each)) for name, each in halves.items()})


def histo_test(work: Path) -> None:
    gold = read_annotated(histo("test"))
    rows = []
    stronger = {"CNN, pretrained vectors": event_corpora.histo_cnn_with_vectors(work)}
    for label, model in (event_corpora.histo_models(work) | stronger).items():
        pairs = list(zip(gold, found_in(gold, model), strict=True))
        rows.append([label, *(_f1(pairs, task) for task in TASKS)])
    print_table(["Histo, test", "Identification F1", "Classification F1"], rows)


def library_pages() -> list[Document]:
    documents = []
    for path in sorted((corpora() / "pages").rglob("*")):
        if path.suffix in (".xml", ".txt"):
            with path.open("rb") as file:
                documents.append(read_document(file, path.name))
    for document in documents:
        document.language = language_of(document.text)
    return documents


def pages(_: Path) -> None:
    novels = read_annotated(corpora() / "events" / "litbank" / "events")
    for novel in novels:
        novel.language = "en"
    rows = [
        [
            name,
            len(texts),
            *(sum(bool(d.events) for d in found_in(texts, x)) for x in (DEFAULT, PAPER)),
        ]
        for name, texts in {"Library pages": library_pages(), "LitBank's novels": novels}.items()
    ]
    print_table(["Texts", "Count", "With an event: default", "DAnIEL"], rows)


def histo_noise(work: Path) -> None:
    _study("Histo, test", histo("test"), event_corpora.histo_models(work), "boros", work, "en")


def daniel_noise(work: Path, step: int, conditions: str) -> None:
    """Of the held-out documents that have an event, or in which DAnIEL finds one, one in `step`."""
    held_out = half("held-out")
    fired = zip(held_out, found_in(held_out, PAPER), strict=True)
    sample = [sides[0] for sides in fired if any(side.events for side in sides)][::step]
    detectors = {"Default": DEFAULT, "DAnIEL": PAPER, "CNN": event_corpora.daniel_cnn(work)}
    title = f"DAnIEL, {len(sample)} documents ({sum(bool(d.events) for d in sample)} relevant)"
    _study(title, written(sample, work / f"daniel-{step}.jsonl"), detectors, conditions, work)


def _study(
    title: str, corpus: Path, detectors: dict[str, str], conditions: str, work: Path, lang: str = ""
) -> None:
    from foxing.api.study import study

    result = study(
        corpus,
        work / f"study-{corpus.stem}",
        lang=lang,
        engines=["tesseract"],
        conditions=conditions,
        events=list(detectors.values()),
        images=False,
        workers=1,
    )
    if result.failures:
        print(f"Left out: {result.failures}\n")
    cer = {row.condition: f"{100 * row.cer:.1f}" for row in result.rows}
    rows = [["CER %", "0", *cer.values()]]
    for label, detector in detectors.items():
        for task in TASKS:
            own = (Path(detector).name, task)
            each = [r for r in (*result.clean, *result.rows) if (r.extractor, r.task) == own]
            rows.append([f"{label}, {task}", *(f"{100 * row.f1:.1f}" for row in each)])
    print_table([title, "Original", *(name.removeprefix("BOROS-") for name in cer)], rows)


def speed(work: Path) -> None:
    news = half("held-out")
    texts = {"A news article": news, "A library page": library_pages()}
    rows = []
    for name, documents in texts.items():
        costs = []
        for detector in (DEFAULT, PAPER):
            started = time.process_time()
            found_in(documents, detector)
            costs.append(f"{1000 * (time.process_time() - started) / len(documents):.1f}")
        rows.append([name, sum(len(each.text) for each in documents) // len(documents), *costs])
    print_table(["CPU ms for each", "Characters", "Default", "DAnIEL"], rows)

    folder = work / "articles"
    folder.mkdir(parents=True, exist_ok=True)
    for number, document in enumerate(news):
        (folder / f"{number}.txt").write_text(document.text, encoding="utf-8")
    rows = []
    for steps in ("text", "events"):
        out = work / f"run-{steps}-{time.time_ns()}"
        cost = measure([*FOXING, "run", folder, "--out", out, "--steps", steps, "--workers", 1])
        rows.append([steps, f"{cost.cpu_seconds:.1f}", f"{cost.peak_megabytes:.0f}"])
    print_table([f"`foxing run --steps`, {len(news)} articles", "CPU s", "Peak MB"], rows)


PARTS: dict[str, Callable[[Path], None]] = {
    "daniel": daniel,
    "histo": histo_test,
    "pages": pages,
    "histo-noise": histo_noise,
    "daniel-all": functools.partial(daniel_noise, step=1, conditions="BOROS-ALL"),
    "daniel-noise": functools.partial(daniel_noise, step=4, conditions="boros"),
    "speed": speed,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--work", type=Path, default=Path("out/benchmarks/events"))
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.work)
