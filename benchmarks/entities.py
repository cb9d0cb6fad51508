"""The entity models' F1 and speed: python -m benchmarks.entities [--train-on-hipe]"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import fmean

import foxing
from benchmarks.measure import FOXING, corpora, measure, print_table
from benchmarks.pages import benchmark_pages
from foxing.api.stages import extract_stage
from foxing.document.formats.corpus import read_annotated, read_table
from foxing.document.tags import chunks_of, common_type
from foxing.extract.training.shipped.corpora import corpora as open_corpora
from foxing.score.entities.matching import Labelled, Tally
from foxing.v1.item_pb2 import Item

LANGUAGES = ("de", "fr", "en")
PEER = "dslim/bert-base-NER"


def hipe(language: str, split: str) -> Path:
    folder = corpora() / "entities" / "hipe2022" / "hipe2020" / language
    return folder / f"HIPE-2022-v2.1-hipe2020-{split}-{language}.tsv"


def on_hipe(title: str, model: Path | None, scratch: Path) -> None:
    rows = []
    for language in LANGUAGES:
        gold, response = hipe(language, "test"), scratch / "response.tsv"
        response.write_text(foxing.tag(gold, model=model), encoding="utf-8", newline="")
        scores = foxing.score_entities(gold, response)["nerc"]
        by_type = scores["fuzzy"]["by_type"]
        figures = scores["strict"], scores["fuzzy"], *(by_type[t] for t in ("PER", "LOC", "ORG"))
        rows.append([language, *(f"{each['f1']:.3f}" for each in figures)])
    print_table([title, "Strict F1", "Fuzzy F1", "PER, fuzzy", "LOC, fuzzy", "ORG, fuzzy"], rows)


def on_held_back_newspapers() -> None:
    stage, rows = extract_stage().build(), {}
    for corpus in open_corpora(corpora()):
        tally = Tally(strict=False)
        for article in corpus.splits["test"]:
            item = Item(document={"text": article.document().text})
            stage(item)
            sides = chunks_of(t.tag for t in article.tokens), article.chunks(item.document.entities)
            tally.add(
                *([Labelled(*c[:2], "", (common_type(c.type),)) for c in side] for side in sides)
            )
        if types := tally.by_type():
            rows[f"{corpus.name}, {corpus.language}"] = types["PER"].f1, types["LOC"].f1
    rows["Mean"] = tuple(map(fmean, zip(*rows.values(), strict=True)))
    print_table(
        ["Held-back newspapers, fuzzy F1", "PER", "LOC"],
        [(name, *(f"{f1:.3f}" for f1 in row)) for name, row in rows.items()],
    )


def words_a_second() -> None:
    """With the models loaded, on texts short enough for the pipeline to read whole."""
    import transformers

    words = [token.text for token in read_table(hipe("en", "dev")).tokens()][:6000]
    texts = [" ".join(words[at : at + 200]) for at in range(0, len(words), 200)]
    stage, pipeline = (
        extract_stage().build(),
        transformers.pipeline("ner", PEER, aggregation_strategy="simple"),
    )
    rates = {}
    for name, find in (
        ("Foxing", lambda text: stage(Item(document={"text": text}))),
        (f"transformers, {PEER}", pipeline),
    ):
        find(read_annotated(hipe("en", "test"))[0].text[:500])
        started = time.process_time()
        for text in texts:
            find(text)
        rates[name] = len(words) / (time.process_time() - started)
    slowest = min(rates.values())
    print_table(
        ["Extractor", "Words a CPU second", "Ratio"],
        [(name, f"{rate:,.0f}", f"{rate / slowest:.1f}x") for name, rate in rates.items()],
    )


def share_of_a_feed(scratch: Path) -> None:
    images = [page.image for page in benchmark_pages()]
    cost = measure([*FOXING, "run", *images, "--workers=1", "--out", scratch / "out"])
    makers = json.loads((scratch / "out" / "summary.json").read_text())["provenance"]
    seconds = sum(maker["cpu_seconds"] for maker in makers if maker["stage"] == "extract")
    print_table(
        ["Pages", "CPU seconds", "Of which entities", "Peak MB"],
        [
            (
                len(images),
                f"{cost.cpu_seconds:.1f}",
                f"{seconds / cost.cpu_seconds:.0%}",
                f"{cost.peak_megabytes:.0f}",
            )
        ],
    )


def train_on_hipe(scratch: Path, flags: list[str]) -> None:
    """The training and development sets, less the tenth of each that decides when to stop."""
    french = next((corpora() / "entities" / "hipe2020-fr-train-v0.9").glob("*.tsv"))
    training = hipe("de", "train"), french, *(hipe(each, "dev") for each in LANGUAGES)
    measure([*FOXING, "train", "entities", *training, "--out", scratch / "model", *flags])
    on_hipe("Trained on HIPE-2020", scratch / "model", scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--train-on-hipe", action="store_true", help="other flags go to the training"
    )
    arguments, flags = parser.parse_known_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as name:
        if arguments.train_on_hipe:
            train_on_hipe(Path(name), flags)
            return
        on_hipe("Shipped model, HIPE-2020 test", None, Path(name))
        on_held_back_newspapers()
        words_a_second()
        share_of_a_feed(Path(name))


if __name__ == "__main__":
    main()
